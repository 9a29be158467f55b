"""The timeline: the tracks of what is selected, or else of the scene."""

from contextlib import suppress
from typing import get_args

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QPushButton

from editor import theme
from editor.commands.values import field_name
from editor.context import Editor
from editor.edits import keys
from editor.panel import Panel
from editor.panels.timeline.key_form import KeyForm
from editor.panels.timeline.lanes import Lane
from editor.panels.timeline.preview import AnimationPreview
from editor.panels.timeline.recorder import Recorder
from editor.panels.timeline.sheet import DopeSheet
from editor.target import SCENE, EditTarget, title_of
from editor.throttle import Throttle
from editor.widgets import ElidedLabel, hbox, icon_button, vbox
from editor.widgets.controls import box_of
from editor.widgets.search_popup import Option, SearchPopup
from editor.widgets.spec import words
from render.animation import animatable_fields, find_field, looped_time
from render.ecs import Changes
from render.scene import Animation
from render.scene.fields import LARGEST, Loop

MAX_MEMBERS = 100
"""Of a larger selection, the tracks of only so many are shown."""
_REPAINT_MS = 40
_WIDTH_FOR_FORM = 640


class TimelinePanel(Panel):
    """The dock that edits and plays the animation of the selection, or else of the scene."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._preview: AnimationPreview = editor.service(AnimationPreview)
        self._recorder = Recorder()
        self._leading: Animation | None = None
        """The first of those shown."""
        self.sheet = DopeSheet(editor)
        self.sheet.echo = self._looped
        self.key_form = KeyForm(editor, self.sheet)
        self.play = icon_button("mdi6.play", "Preview (K)", self._preview.toggle, 26)
        self.record = icon_button("mdi6.record", "Record: edits become keys", size=26)
        self.record.setCheckable(True)
        self.curves = icon_button("mdi6.chart-bell-curve-cumulative", "Curve editor", size=26)
        self.curves.setCheckable(True)
        self.clock = _seconds_box("Time", 3, 0.1)
        self.length = _seconds_box("Scene length", 2, 1)
        self.length.setPrefix("of ")
        self.length.setSpecialValueText("No end")
        self.add_track = QPushButton(theme.icon("mdi6.plus"), "Track")
        self.add_track.setAccessibleName("Add track")
        self.loop = QComboBox()
        self.loop.setAccessibleName("After the last key")
        self.loop.setToolTip("After the last key")
        self.loop.addItems([words(loop) for loop in get_args(Loop)])
        self._caption = ElidedLabel(role="muted")
        rewind = icon_button("mdi6.skip-previous", "Rewind", lambda: self._preview.seek(0), 26)
        bar = hbox(
            rewind,
            self.play,
            self.record,
            self.clock,
            self.length,
            self.add_track,
            icon_button("mdi6.rhombus-split", "Set a key on every track", self.key_all, 26),
            self.curves,
            self.loop,
            self._caption,
            margin=3,
        )
        box_of(bar).setSpacing(5)
        vbox(bar, hbox(self.sheet, self.key_form), on=self, gap=0)
        box_of(self).setStretch(1, 1)
        self._follow = Throttle(self, _REPAINT_MS, self._show_time)
        self.sheet.edited.connect(self._read)
        self.record.toggled.connect(self._set_recording)
        self.clock.valueChanged.connect(self._preview.seek)
        self.length.valueChanged.connect(self._set_length)
        self.curves.toggled.connect(self.sheet.show_curves)
        for button in (self.curves, self.play, self.record):
            button.clicked.connect(self._focus_keys)
        self.add_track.clicked.connect(self._offer_fields)
        self.loop.activated.connect(self._set_loop)
        self._preview.toggled.connect(self._played)
        editor.time_changed.connect(self._time_changed)
        editor.assets_changed.connect(self._assets_changed)

    def on_document(self) -> None:
        self.record.setChecked(False)
        self.on_selection()
        self._show_time()

    def on_selection(self) -> None:
        self._read()

    def on_changes(self, changes: Changes) -> None:
        self._read()

    def hideEvent(self, event: QHideEvent) -> None:
        self.record.setChecked(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.key_form.setVisible(self.width() >= _WIDTH_FOR_FORM)

    def key_all(self) -> None:
        self.document.flush()
        with self.document.transaction("Set keys"):
            lanes = self.sheet.lanes.rows
            refs = {keys.set_key(self.document, x.target, x.field) for x in lanes if x.field}
        self._read()
        self.sheet.select(refs)

    def start_track(self, field: str) -> None:
        """With a key at the playhead, on each member that has the field."""
        refs = set()
        with self.document.transaction(
            f"Animate {field_name(self.document.world, self.document.target, field)}"
        ):
            for member in keys.members(self.document.target):
                if self._spelling(member, field):
                    refs.add(keys.set_key(self.document, member, field))
        self._read()
        self.sheet.select(refs)

    def _members(self) -> list[EditTarget]:
        target = self.document.target
        return keys.members(EditTarget(target.kind, target.ids[:MAX_MEMBERS]))

    def _spelling(self, target: EditTarget, field: str) -> str | None:
        with suppress(ValueError):
            return find_field(keys.root(self.document, target), field).field
        return None

    def _read(self) -> None:
        document, members, rows = self.document, self._members(), []
        for member in members:
            owner = f"{title_of(document.world, member)}: " if len(members) > 1 else ""
            for index, track in enumerate(keys.animation_of(document, member).tracks):
                field = self._spelling(member, track.field)
                rows.append(
                    Lane(member, index, track, owner + self._title(member, track.field), field)
                )
        self._leading = keys.animation_of(document, rows[0].target) if rows else None
        self.loop.setEnabled(bool(rows))
        self.loop.setCurrentIndex(
            get_args(Loop).index(self._leading.loop if self._leading else "once")
        )
        with QSignalBlocker(self.length):
            self.length.setValue(document.get(SCENE, "timeline.length") or 0)
        self._caption.setText(title_of(document.world, document.target))
        self.sheet.show_lanes(rows)

    def _offer_fields(self) -> None:
        member = self._members()[0]
        fields = animatable_fields(keys.root(self.document, member))
        options = [Option(self._title(member, each.field), each.field) for each in fields]
        SearchPopup(self.add_track, "Search fields", options, self.start_track)

    def _title(self, member: EditTarget, field: str) -> str:
        name = field_name(self.document.world, member, field)
        return name[:1].upper() + name[1:]

    def _focus_keys(self) -> None:
        self.sheet.setFocus()

    def _set_length(self, seconds: float) -> None:
        self.document.set(SCENE, "timeline.length", seconds or None, "Set scene length", "length")
        self.sheet.fit()

    def _set_loop(self, index: int) -> None:
        self.document.set(self.document.target, "animation.loop", get_args(Loop)[index])

    def _set_recording(self, on: bool) -> None:
        self._recorder.record(self.document if on else None)
        if on and self.document.view.camera:  # a preview would hide the camera's keys
            self.editor.viewport.reset_camera()
        self.record.setIcon(theme.icon("mdi6.record", "error" if on else "muted"))

    def _looped(self, time: float) -> float:
        return looped_time(self._leading, time) if self._leading else time

    def _played(self, playing: bool) -> None:
        self.play.setIcon(theme.icon("mdi6.pause" if playing else "mdi6.play", "muted"))
        ranged = self.document.world.authored_settings.timeline.loop_range
        if not (playing or ranged) and self.isVisible() and self._looped(self.document.time):
            self.document.set_time(round(self._looped(self.document.time), 3))

    def _assets_changed(self) -> None:
        if self.sheet.media:
            self._read()

    def _time_changed(self) -> None:
        if self.isVisible():
            self._follow.request()

    def _show_time(self) -> None:
        with QSignalBlocker(self.clock):
            self.clock.setValue(self.document.time)
        if not (self._preview.playing and self._leading):
            self.sheet.reveal(self.document.time)
        self.sheet.viewport().update()


def _seconds_box(name: str, decimals: int, step: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox()
    box.setSuffix(" s")
    box.setDecimals(decimals)
    box.setSingleStep(step)
    box.setMaximum(LARGEST)
    box.setAccessibleName(name)
    box.setToolTip(name)
    box.setKeyboardTracking(False)
    box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
    box.setFixedWidth(box.fontMetrics().horizontalAdvance("of 000.00 s") + 10)
    return box
