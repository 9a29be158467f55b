"""The one list of layers, front on top, under a header for each segment."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from editor import theme
from editor.commands.layers import PlannedSegment
from editor.context import Editor
from editor.panels.segment_plan import edits
from editor.panels.segment_plan.figures import SegmentSummary
from editor.panels.segment_plan.solo import Solo
from editor.target import EditTarget
from editor.widgets.controls import ROW_HEIGHT, paint_text
from editor.widgets.icons import FILTER_ICON, LAYER_ICON, paint_icon
from editor.widgets.keyboard import is_enter
from editor.widgets.outline_list import SLOT, DropTarget, OutlinerList
from editor.widgets.row_list import SelectMode
from render.scene import CONTINUOUS, RETAINED

GAP = 6
"""Above each header. A drop on it, or just below it, makes a new segment."""
DETAIL = 15
PILL = QRect(8, GAP + 3, 76, 18)
SOLO_SLOT = 2
_ICONS = {RETAINED: "mdi6.snowflake", CONTINUOUS: "mdi6.lightning-bolt"}
_TIPS = {
    RETAINED: "Cached (retained): kept as a picture, and repainted only where it changes.",
    CONTINUOUS: "Live (continuous): drawn anew in each frame, without disturbing the caches.",
}
_MENU = (
    "layer.strategy", "layer.isolate", "layer.split", "layer.merge_front", "layer.merge_back", "",
    "layer.step_front", "layer.step_back", "", "layer.add", "edit.rename", "edit.duplicate",
    "edit.delete", "", "arrange.hide", "arrange.lock", "layer.solo",
)  # fmt: skip


class PlanRow(NamedTuple):
    """One row of the list: a segment's header, or a layer in it. Segments count from the back."""

    segment: int
    layer: str | None
    """None for the header."""


class PlanView(OutlinerList):
    """The layers under their segments' headers. Dragging layers edits the plan."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Layers and segments")
        self.segments: list[PlannedSegment] = []
        self.lines: list[PlanRow] = []
        self.figures: list[SegmentSummary] = []
        """For each segment, or none while they are not known."""
        self._solo: Solo = editor.service(Solo)
        self._solo.changed.connect(self.viewport().update)

    def refill(self) -> None:
        segments = [each for each in edits.segments_drawn(self.document.world) if each.layers]
        if segments != self.segments:
            self.segments, self.figures = segments, []
            self.lines = [
                PlanRow(index, key)
                for index, segment in reversed(list(enumerate(segments)))
                for key in (None, *reversed(segment.layers))
            ]
            self.set_count(len(self.lines))
            for row, (index, key) in enumerate(self.lines):
                details = 2 if segments[index].strategy == RETAINED else 1
                self.setRowHeight(row, ROW_HEIGHT + (key is None) * (GAP + details * DETAIL + 4))
            self.show_selection()
        self.empty_text = "" if segments else "No layers yet. Add one, or drop art on the viewport."
        self.viewport().update()

    def show_figures(self, figures: list[SegmentSummary]) -> None:
        if figures != self.figures and len(figures) == len(self.segments):
            self.figures = figures
            self.viewport().update()

    def show_selection(self) -> None:
        on_selection = self.current >= 0 and self.is_selected(self.current)
        if not on_selection and (row := self.row_of_selection()) is not None:
            self.reveal(row)
        self.viewport().update()

    def row_of(self, layer_id: str) -> int:
        return next(row for row, line in enumerate(self.lines) if line.layer == layer_id)

    def row_of_selection(self) -> int | None:
        layers = self.document.selection.layers
        return self.row_of(layers[-1]) if layers else None

    def target_of(self, row: int) -> EditTarget | None:
        key = self.lines[row].layer
        return None if key is None else EditTarget.layers(key)

    def name_left(self, row: int) -> int:
        return 32

    def menu_actions(self) -> Sequence[str]:
        return _MENU

    def text_of(self, row: int) -> str:
        index, key = self.lines[row]
        if key is not None:
            return self.document.world.authored_layer(key).name or key
        title = f"{edits.WORDS[self.segments[index].strategy]} segment"
        figures = self._figures(index)
        return "\n".join(filter(None, [title, figures.cost, figures.usage, figures.reason]))

    def tip_at(self, row: int, x: int) -> str:
        index, key = self.lines[row]
        if key is not None:
            return "Show alone (solo)" if self.slot_at(x) == SOLO_SLOT else super().tip_at(row, x)
        tip = _TIPS[self.segments[index].strategy]
        return f"{tip}\nClick to switch." if x <= PILL.right() else f"{self.text_of(row)}\n\n{tip}"

    def is_selected(self, row: int) -> bool:
        return set(self._layers_in(row)) <= set(self.document.selection.layers)

    def choose(self, rows: Sequence[int], how: SelectMode) -> None:
        """A header alone stands for its layers."""
        ids = [key for row in rows if (key := self.lines[row].layer)]
        self.choose_layers(ids or [key for row in rows for key in self._layers_in(row)], how)

    def press_control(self, row: int, point: QPoint) -> bool:
        index, key = self.lines[row]
        if key is None and PILL.contains(point - self.area_of(row).topLeft()):
            edits.switch(self.document, index)
        elif key is not None and self.slot_at(point.x()) == SOLO_SLOT:
            self._solo.toggle([key])
        else:
            return super().press_control(row, point)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        on_header = self.current >= 0 and self.lines[self.current].layer is None
        if on_header and is_enter(event):
            edits.switch(self.document, self.lines[self.current].segment)
        else:
            super().keyPressEvent(event)

    def drop_at(self, point: QPoint) -> DropTarget | None:
        document, ids = self.document, self.document.selection.layers
        if not ids:
            return None
        row = self.rowAt(max(point.y(), 0))
        past_end = row < 0
        row = self.count - 1 if past_end else row
        area, (index, key) = self.area_of(row), self.lines[row]
        down, members = point.y() - area.top(), self.segments[index].layers
        if past_end or (key is None and down < GAP + ROW_HEIGHT / 2):
            y = area.bottom() + GAP if past_end else area.top() + GAP // 2
            word = edits.WORDS[edits.strategy_apart(document.world, ids)].lower()
            move = partial(edits.move_apart, document, ids, 0 if past_end else index + 1)
            return DropTarget(QRect(0, y, area.width(), 0), move, f"New {word} segment")
        below = key is None or down > area.height() / 2
        place = len(members) if key is None else members.index(key) + (not below)
        mark = QRect(10, area.top() + area.height() * below, area.width() - 10, 0)
        return DropTarget(mark, partial(edits.move_into, document, ids, index, place))

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        index, key = self.lines[row]
        role = edits.ROLES[self.segments[index].strategy]
        if key is None:
            self._paint_header(painter, area, index, role)
            area = area.adjusted(0, GAP, 0, 0)
        else:
            self._paint_layer(painter, area, key)
        painter.fillRect(QRect(0, area.top(), 3, area.height()), theme.color(role))

    def _paint_header(self, painter: QPainter, area: QRect, index: int, role: str) -> None:
        strategy, figures = self.segments[index].strategy, self._figures(index)
        painter.fillRect(area, theme.color("base"))
        painter.fillRect(area.adjusted(0, GAP, 0, 0), theme.color(role, 0.14))
        pill = PILL.translated(area.topLeft())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.color(role))
        painter.drawRoundedRect(pill, 9, 9)
        paint_icon(painter, pill.left() + 4, pill, _ICONS[strategy], "onAccent")
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        font.setBold(True)
        painter.setFont(font)
        paint_text(painter, pill.adjusted(23, 0, 0, 0), edits.WORDS[strategy], "onAccent")
        font.setBold(False)
        painter.setFont(font)
        cost = QRect(pill.right() + 6, pill.top(), area.right() - pill.right() - 10, pill.height())
        spare = cost.width() - painter.fontMetrics().horizontalAdvance(figures.cost) - 2
        paint_text(painter, cost.adjusted(max(spare, 0), 0, 0, 0), figures.cost)
        detail = QRect(10, pill.bottom() + 3, area.width() - 14, DETAIL)
        paint_text(painter, detail, figures.usage, "muted")
        detail.translate(0, DETAIL)
        paint_text(painter, detail, figures.reason, "warning" if figures.warning else "muted")

    def _paint_layer(self, painter: QPainter, area: QRect, key: str) -> None:
        world = self.document.world
        layer, soloed = world.authored_layer(key), key in self._solo.layers
        self.paint_switches(painter, area, layer.visible, layer.locked)
        solo = ("mdi6.alpha-s-box", "handle") if soloed else ("mdi6.alpha-s-box-outline", "border")
        self.paint_slot(painter, area, SOLO_SLOT, *solo)
        if layer.filters:
            self.paint_slot(painter, area, SOLO_SLOT + 1, FILTER_ICON, "muted")
        icon = LAYER_ICON if layer.space == "world" else "mdi6.monitor"
        paint_icon(
            painter, 11, area, icon, "accent" if key == self.document.current_layer else "muted"
        )
        room = area.adjusted(32, 0, -SLOT * (SOLO_SLOT + 1 + bool(layer.filters)) - 2, 0)
        role = "text" if self._solo.shows(key) else "disabled"
        room.adjust(paint_text(painter, room, layer.name or key, role) + 8, 0, 0, 0)
        count = f"{len(world.tree.order(key)):,}"
        if painter.fontMetrics().horizontalAdvance(count) <= room.width():
            paint_text(painter, room, count, "disabled")

    def _figures(self, index: int) -> SegmentSummary:
        return self.figures[index] if self.figures else SegmentSummary()

    def _layers_in(self, row: int) -> Sequence[str]:
        index, key = self.lines[row]
        return self.segments[index].layers if key is None else (key,)
