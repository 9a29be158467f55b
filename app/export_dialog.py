"""Asks what to export, and where."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from app.dialogs import plain_label
from app.documents.files import writable
from assets.exporters import TARGETS, PictureOptions
from assets.exporters.clips.retiming import animation_length
from editor.document import Document


class ExportRequest(msgspec.Struct, frozen=True):
    """What to export, to which path, and with which options."""

    kind: str
    """A key of `KINDS`."""
    path: str
    picture: PictureOptions = PictureOptions()
    look: str | None = None


class ExportFormat(NamedTuple):
    """How the dialog presents one export format. `moving` formats have several frames."""

    title: str
    ending: str
    """What follows the scene's name in the suggested path."""
    help: str
    moving: bool = False


KINDS = {
    "png": ExportFormat("PNG Picture", ".png", "Lossless, with or without the background."),
    "jpeg": ExportFormat("JPEG Picture", ".jpg", "Small, and always opaque."),
    "webp": ExportFormat("WebP Picture", ".webp", "Lossless, and smaller than PNG."),
    "mp4": ExportFormat("MP4 Video", ".mp4", "Plays in browsers and on phones.", True),
    "webm": ExportFormat("WebM Video", ".webm", "For the web, and may be transparent.", True),
    "mov": ExportFormat("ProRes 4444 Video", ".mov", "Large, for video editors.", True),
    "gif": ExportFormat("GIF Animation", ".gif", "Plays anywhere, in 256 colours.", True),
    "moving webp": ExportFormat("WebP Animation", ".webp", "Full colour, and small.", True),
    "apng": ExportFormat(
        "APNG Animation", ".png", "Lossless; old programs show its first frame.", True
    ),
    "sequence": ExportFormat(
        "Numbered PNGs", "-frames/%04d.png", "%04d is the frame's number.", True
    ),
    **{
        name: ExportFormat(target.title, f"-{name}", target.help)
        for name, target in TARGETS.items()
    },
}
_OPAQUE = ("jpeg", "mp4")
SHAPES = {"Wide, 16:9": (1920, 1080), "Square, 1:1": (1080, 1080), "Upright, 9:16": (1080, 1920)}


def suggested_path(document: Document, kind: str) -> Path:
    name = document.name.removesuffix(".json").removesuffix(".scene")
    return writable(document.folder) / f"{name}{KINDS[kind].ending}"


class ExportDialog(QDialog):
    """Asks for an export's format, options and path. It exports nothing itself."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        last: ExportRequest | None,
        kind: str | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export As")
        self._document, self._last = document, last
        world = document.world
        self._stage = world.authored_settings.stage.size
        picture = last.picture if last else PictureOptions(time=document.time)
        self.kind = _choice({key: each.title for key, each in KINDS.items()}, last and last.kind)
        self.area = _choice({False: "The camera's frame", True: "A region"}, bool(picture.region))
        region = picture.region or (0, 0, *self._stage)
        self.region = [
            _number(f"Region {name}", value, low, 1e9)
            for name, value, low in zip("XYWH", region, (-1e9, -1e9, 1, 1), strict=True)
        ]
        self.scale = _number("Scale", picture.scale, 0.01, 100, 2, " ×")
        self.pixels = [
            _number(name, value, 1, 100_000, suffix=" px")
            for name, value in zip(("Width", "Height"), picture.size or self._stage, strict=True)
        ]
        self._sizes = [self._stage, *SHAPES.values()]
        self.shape = _choice(dict(enumerate(["The stage's shape", *SHAPES])), _shape_of(picture))
        self.shape.setAccessibleName("Shape")
        layers = {layer.id: layer.name or layer.id for layer in reversed(world.authored_layers)}
        self.layer = _choice({None: "All layers", **layers}, picture.layer)
        looks = {look.name: look.name for look in world.authored_settings.looks}
        self.look = _choice({None: "As it is", **looks}, last and last.look)
        self.time = _number("Time", picture.time, 0, 1e6, 3, " s")
        self.loop = QCheckBox("Loop seamlessly")
        self.loop.setChecked(picture.loop or not picture.moving)
        self._whole_length = self._animation_length()
        seconds = picture.seconds or (picture.frames and picture.frames / picture.fps)
        self.seconds = _number("Length", seconds or self._whole_length, 0.001, 1e6, 3, " s")
        self.fps = _number("Frames a second", picture.fps, 1, 240, 2, " a second")
        self.transparent = QCheckBox("Leave the background out")
        self.transparent.setChecked(picture.transparent)
        self.lossless = QCheckBox("Lossless, and far larger")
        self.lossless.setChecked(picture.lossless)
        self.path = QLineEdit()
        self.path.setAccessibleName("Path")
        self._help = plain_label(muted=True)
        self._lay_out()
        if kind:
            self.kind.setCurrentIndex(self.kind.findData(kind))
        self.kind.currentIndexChanged.connect(self._suggest_path)
        self.kind.currentIndexChanged.connect(self._show_what_applies)
        self.area.currentIndexChanged.connect(self._show_what_applies)
        self.pixels[0].valueChanged.connect(self._keep_shape)
        self.shape.currentIndexChanged.connect(self._take_shape)
        self.loop.toggled.connect(self._follow_loop)
        self.kind.currentIndexChanged.connect(self._suggest_time)
        self._suggest_time()
        self._suggest_path()
        self._show_what_applies()

    def request(self) -> ExportRequest:
        kind, of_region = self.kind.currentData(), self.area.currentData()
        x, y, width, height = (box.value() for box in self.region)
        size = round(self.pixels[0].value()), round(self.pixels[1].value())
        moving = KINDS[kind].moving
        is_whole = self.seconds.value() == self._whole_length and self.loop.isChecked()
        picture = PictureOptions(
            size=None if of_region or size == self._stage else size,
            region=(x, y, width, height) if of_region else None,
            scale=self.scale.value(),
            time=self.time.value(),
            # Left open, it follows the animation when the export is repeated.
            seconds=self.seconds.value() if moving and not is_whole else None,
            loop=moving and self.loop.isChecked(),
            lossless=kind == "moving webp" and self.lossless.isChecked(),
            fill=not of_region and self.shape.currentIndex() > 0,
            fps=self.fps.value(),
            layer=self.layer.currentData(),
            transparent=self.transparent.isChecked() and kind not in _OPAQUE,
        )
        typed = os.path.expanduser(self.path.text().strip())  # noqa: PTH111 (a name may start with ~)
        path = writable(self._document.folder) / typed
        if kind not in TARGETS and not path.suffix:
            path = Path(f"{path}{KINDS[kind].ending}")
        return ExportRequest(kind, str(path), picture, self.look.currentData())

    def _lay_out(self) -> None:
        browse = QPushButton("Browse…")
        browse.setAutoDefault(False)
        browse.clicked.connect(self._browse)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        export = buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        export.setDefault(True)
        self.path.textChanged.connect(lambda text: export.setEnabled(bool(text.strip())))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        rows: dict[str, list[QWidget]] = {
            "Format": [self.kind], "": [self._help], "Area": [self.area],
            "Size": [self.shape, *self.pixels],
            "X, Y, W, H": [*self.region], "Scale": [self.scale], "Layers": [self.layer],
            "Look": [self.look], "Time": [self.time], "Length": [self.seconds, self.fps],
            "Loop": [self.loop], "Quality": [self.lossless],
            "Background": [self.transparent], "To": [self.path, browse],
        }  # fmt: skip
        self._labels, self._form = list(rows), QFormLayout(self)
        for label, widgets in rows.items():
            line = QHBoxLayout()
            for widget in widgets:
                widget.setAccessibleName(widget.accessibleName() or label)
                line.addWidget(widget)
            self._form.addRow(label, line)
        self._form.addRow(buttons)
        self.setMinimumWidth(560)

    def _show_what_applies(self) -> None:
        kind, of_region = self.kind.currentData(), self.area.currentData()
        drawn = kind not in TARGETS
        shown = {
            "Area": drawn, "Size": drawn and not of_region, "X, Y, W, H": drawn and of_region,
            "Scale": drawn and of_region, "Layers": drawn, "Time": drawn,
            "Look": self.look.count() > 1 and kind not in ("bundle", "plan"),
            "Length": KINDS[kind].moving, "Loop": KINDS[kind].moving,
            "Quality": kind == "moving webp", "Background": drawn and kind not in _OPAQUE,
        }  # fmt: skip
        for row, label in enumerate(self._labels):
            self._form.setRowVisible(row, shown.get(label, True))
        self._help.setText(KINDS[kind].help)
        self._form.activate()
        self.resize(self.width(), self.sizeHint().height())

    def _take_shape(self, index: int) -> None:
        for box, side in zip(self.pixels, self._sizes[index], strict=True):
            box.setValue(side)

    def _keep_shape(self, width: float) -> None:
        across, down = self._sizes[self.shape.currentIndex()]
        self.pixels[1].setValue(width * down / across)

    def _animation_length(self) -> float:
        document = self._document
        return round(animation_length(document.world, document.assets, self.loop.isChecked()), 3)

    def _follow_loop(self) -> None:
        before, self._whole_length = self._whole_length, self._animation_length()
        if self.seconds.value() == before:
            self.seconds.setValue(self._whole_length)

    def _suggest_time(self) -> None:
        """A picture shows the playhead's moment, and a clip starts at the beginning."""
        moving, last = KINDS[self.kind.currentData()].moving, self._last
        if last and last.picture.moving == moving:
            self.time.setValue(last.picture.time)
        else:
            start, _ = self._document.world.authored_settings.timeline.loop_range or (0, 0)
            self.time.setValue(start if moving else self._document.time)

    def _suggest_path(self) -> None:
        kind, last = self.kind.currentData(), self._last
        same = last is not None and last.kind == kind
        self.path.setText(last.path if last and same else str(suggested_path(self._document, kind)))

    def _browse(self) -> None:
        if self.kind.currentData() in TARGETS:
            name = QFileDialog.getExistingDirectory(self, "Export To", self.path.text())
        else:
            unasked = QFileDialog.Option.DontConfirmOverwrite
            name, _ = QFileDialog.getSaveFileName(
                self, "Export To", self.path.text(), options=unasked
            )
        if name:
            self.path.setText(name)


def _shape_of(picture: PictureOptions) -> int:
    """Counted from 1 in `SHAPES`; 0 is the stage's."""
    if not (picture.fill and picture.size):
        return 0
    width, height = picture.size
    misfits = [abs(across / down - width / height) for across, down in SHAPES.values()]
    return 1 + misfits.index(min(misfits))


def _choice(titles: dict[Any, str], chosen: object) -> QComboBox:
    box = QComboBox()
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(list(titles).index(chosen) if chosen in titles else 0)
    return box


def _number(
    name: str, value: float, low: float, high: float, decimals: int = 0, suffix: str = ""
) -> QDoubleSpinBox:
    box = QDoubleSpinBox()
    box.setAccessibleName(name)
    box.setDecimals(decimals)
    box.setRange(low, high)
    box.setSuffix(suffix)
    box.setValue(value)
    return box
