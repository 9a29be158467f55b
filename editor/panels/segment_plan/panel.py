"""The plan's dock."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QToolButton

from editor import theme
from editor.context import Editor
from editor.panel import Panel
from editor.panels.segment_plan import edits
from editor.panels.segment_plan.figures import figures_of, memory
from editor.panels.segment_plan.suggestion import SuggestionCard
from editor.panels.segment_plan.view import PlanView
from editor.throttle import Throttle
from editor.widgets import ElidedLabel, hbox, icon_button, note, vbox
from editor.widgets.controls import action_menu, menu_button
from render.ecs import ChangeKind, Changes
from render.pipeline import View
from render.segments import resolve

PULL_INTERVAL_MS = 300
_BUTTONS = (
    ("layer.add", "mdi6.plus", "Add a layer"),
    ("layer.isolate", "mdi6.arrow-split-horizontal", "Give the selected layers their own segment"),
)
_MORE = (
    "view.cache", "",
    "overlay.segment_tint", "overlay.repaint_flash", "overlay.cache_difference", "",
    "layer.copy_snapshot", "layer.save_snapshot", "", "file.import_plan",
)  # fmt: skip


class SegmentPlanPanel(Panel):
    """The dock of layers and segments. While it is visible, the viewport's frames are timed."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.list = PlanView(editor)
        self.card = SuggestionCard(editor)
        buttons = [icon_button(i, name, partial(editor.trigger, key)) for key, i, name in _BUTTONS]
        suggest = QToolButton()
        suggest.setText("Suggest plan")
        suggest.setIcon(theme.icon("mdi6.auto-fix", "accent"))
        suggest.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        suggest.setToolTip("Play the scene for a moment, and propose which layers to draw live.")
        suggest.clicked.connect(lambda: editor.trigger("layer.suggest"))
        more = menu_button(
            "mdi6.dots-horizontal",
            "Overlays and snapshot",
            lambda: action_menu(self, editor, _MORE),
        )
        self.fault, self.repair = note(), QPushButton("Repair Plan")
        self.fault.setMinimumWidth(1)
        self.repair.clicked.connect(lambda: edits.repair(self.document))
        self._banner = vbox(self.fault, hbox(1, self.repair), margin=8, gap=5)
        self.totals = ElidedLabel(role="muted")
        self.totals.setContentsMargins(6, 2, 2, 2)
        bar = hbox(*buttons, 1, suggest, more, margin=4)
        vbox(bar, self._banner, self.card, self.list, self.totals, on=self, gap=0)
        self._profiled: View | None = None
        self.throttle = Throttle(self, PULL_INTERVAL_MS, self._pull)
        editor.changed.connect(self._follow_layers)
        editor.frame_drawn.connect(self._frame_drawn)

    def on_document(self) -> None:
        self._refill()
        self.list.show_selection()

    def on_selection(self) -> None:
        self.list.show_selection()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.throttle.request()

    def hideEvent(self, event: QHideEvent) -> None:
        self.throttle.stop()
        self._profile(None)

    def _follow_layers(self, changes: Changes) -> None:
        """At once, since the rows shown must exist."""
        kinds = (ChangeKind.LAYER_ORDER, ChangeKind.LAYER, ChangeKind.STRUCTURE)
        if (
            changes.everything
            or "plan" in changes.keys(ChangeKind.SETTINGS)
            or any(map(changes.__contains__, kinds))
        ) and self.is_watched():
            self._refill()

    def _refill(self) -> None:
        world = self.document.world
        fault = resolve(world.authored_settings.plan, world.layer_ids).fault
        self.fault.setText(f"⚠ The plan is invalid, so all is drawn live: {fault}.")
        self._banner.setVisible(bool(fault))
        self.list.refill()

    def _frame_drawn(self) -> None:
        if self.isVisible():
            self.throttle.request()

    def _profile(self, view: View | None) -> None:
        """Timing makes the CPU wait for the GPU, so it is on only while someone can see it."""
        if self._profiled is not None:
            self._profiled.profile = False
        self._profiled = view
        if view is not None:
            view.profile = True

    def _pull(self) -> None:
        with self.editor.drawing() as engine:
            if engine is None:
                return
            self._profile(engine.view)
            snapshot = engine.renderer.diagnostics(engine.view)
        self.list.show_figures(
            [figures_of(each, self.document.world) for each in snapshot.segments]
        )
        self.totals.setText(
            f"Caches use {memory(snapshot.cache_bytes)} of {memory(snapshot.cache_budget)}"
        )
