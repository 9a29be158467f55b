"""Fields that name something else: a file, an entity, a frame or a font."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFontDatabase
from PySide6.QtWidgets import QFileDialog, QWidget

from assets import locate, relative_path
from assets.readers import FONT_SUFFIXES, IMAGE_SUFFIXES, SHEET_SUFFIXES, image_size
from editor import theme
from editor.document import Document
from editor.drops import accept_as_copy, dragged_assets
from editor.target import entity_title
from editor.widgets.controls import box_of, icon_button
from editor.widgets.field import FieldBinding
from editor.widgets.search_popup import Option, SearchPopup
from editor.widgets.simple import TextField
from editor.widgets.spec import FieldSpec
from render.draw.pipes.fonts import DEFAULT_FONT, installed
from render.scene import AssetError, AssetPending, Flipbook, Grid, Sprite, Text, TextRun
from render.scene.media import SOUND_SUFFIXES, VIDEO_SUFFIXES
from render.scene.models import MODEL_SUFFIXES, Model
from render.scene.sources import Sheet

FILE_KINDS: dict[str, tuple[str, Iterable[str]]] = {
    "image": ("Images and sheets", (*IMAGE_SUFFIXES, *SHEET_SUFFIXES)),
    "font": ("Fonts", FONT_SUFFIXES),
    "bitmapFont": ("Bitmap fonts", (".fnt", ".xml")),
    "lut": ("Colour tables", (".cube",)),
    "video": ("Videos", VIDEO_SUFFIXES),
    "sound": ("Sounds and videos", (*SOUND_SUFFIXES, *VIDEO_SUFFIXES)),
    "script": ("Python scripts", (".py",)),
    "scene": ("Scenes", (".json",)),
    "model": ("glTF models", MODEL_SUFFIXES),
    "shader": ("Shaders", (".glsl", ".frag", ".fs")),
}


def ask_for_file(parent: QWidget, document: Document, kind: str, near: str = "") -> str | None:
    """A path as the scene writes it, or None if the user cancels."""
    title, suffixes = FILE_KINDS.get(kind, ("Files", ("",)))
    patterns = " ".join(f"*{suffix}" for suffix in sorted(suffixes))
    start = locate(document.folder, near).parent if near else document.folder
    chosen, _ = QFileDialog.getOpenFileName(
        parent.window(), "Choose a file", str(start), f"{title} ({patterns});;All files (*)"
    )
    return relative_path(Path(chosen), document.folder) if chosen else None


class PathField(TextField):
    """Edits a file path by typing, browsing or dropping. It stores paths relative to the scene."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.button = icon_button("mdi6.folder-open-outline", f"Browse for {spec.label.lower()}")
        self.button.clicked.connect(self._browse)
        box_of(self).addWidget(self.button)
        self.box.setAcceptDrops(False)
        self.setAcceptDrops(True)

    def read(self, text: str) -> str:
        text = text.strip().strip('"').replace("\\", "/")
        absolute = Path(text).is_absolute()
        return relative_path(Path(text), self.link.form.document.folder) if absolute else text

    def placeholder(self) -> str:
        return "Mixed" if self.mixed else "No file"

    def display(self) -> None:
        super().display()
        self.box.setToolTip(theme.plain_tip(self.box.text()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dragged_assets(event.mimeData()):
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        self.link.set(self.read(dragged_assets(event.mimeData())[0].path))

    def _browse(self) -> None:
        if path := ask_for_file(self, self.link.form.document, self.spec.editor, self.value or ""):
            self.link.set(path)


OptionSource = Callable[[FieldBinding], Iterable[Option]]


class NameField(TextField):
    """Free text, with a list of the names that are known."""

    def __init__(self, spec: FieldSpec, link: FieldBinding, options: OptionSource) -> None:
        super().__init__(spec, link)
        self._options = options
        self.button = icon_button("mdi6.menu-down", f"Choose {spec.label.lower()}", self._open)
        box_of(self).addWidget(self.button)

    def _open(self) -> None:
        options = [Option("(none)", self.read("")), *self._options(self.link)]
        SearchPopup(self, "Search", options, self.link.set)


class EntityField(NameField):
    """Edits a reference to an entity. It shows the name, and stores the id."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link, _entities)

    def written(self, value: Any) -> str:
        world = self.link.form.document.world
        return entity_title(world, world.row(value)) if value in world else str(value)

    def read(self, text: str) -> str:
        """By id or by name."""
        if not text or text in self.link.form.document.world:
            return text
        for option in _entities(self.link):
            if option.title == text:
                return str(option.value)
        raise ValueError(f'there is no entity "{text}"')

    def placeholder(self) -> str:
        return "Mixed" if self.mixed else "No entity"


def _entities(link: FieldBinding) -> Iterable[Option]:
    world = link.form.document.world
    for layer in reversed(world.authored_layers):
        rows, place = world.tree.order(layer.id)[::-1], f"In {layer.name or layer.id}"
        for row, key in zip(rows.tolist(), world.ids[rows].tolist(), strict=True):
            yield Option(entity_title(world, row), key, place)


def sheet_of(document: Document, sprite: Sprite) -> Sheet:
    """Empty for a still image, and for a sheet that cannot be read yet."""
    try:
        if Path(sprite.image).suffix.lower() in SHEET_SUFFIXES:
            return document.assets.sheet(sprite.image)
        return document.assets.image_frames(sprite.image)
    except (AssetError, AssetPending):
        return Sheet({})


def _frames(link: FieldBinding) -> Iterable[Option]:
    document, sprite = link.form.document, link.form.value
    if not isinstance(sprite, Sprite):
        return []
    if sprite.grid is None:
        return [Option(name, name) for name in sheet_of(document, sprite).frames]
    try:
        columns, rows = cell_starts(document.assets.resolve(sprite.image), sprite.grid)
    except AssetError:
        return []
    return [Option(name, name) for name in map(str, range(min(len(columns) * len(rows), 10_000)))]


def cell_starts(image: Path, grid: Grid) -> tuple[range, range]:
    """The x of each column of frames, and the y of each row."""
    columns, rows = (
        range(grid.margin, length - grid.margin - cell + 1, cell + grid.spacing)
        for length, cell in zip(image_size(image), grid.cell, strict=True)
    )
    return columns, rows


def _animations(link: FieldBinding) -> Iterable[Option]:
    sprite = link.form.value
    names = sheet_of(link.form.document, sprite).animations if isinstance(sprite, Sprite) else ()
    return [Option(name, name) for name in names]


def _model_animations(link: FieldBinding) -> Iterable[Option]:
    try:
        animations = link.form.document.assets.model(link.form.value.file).animations
    except (AssetError, AssetPending):
        return []
    return [Option(name, name, f"{each.duration:.3g} s") for name, each in animations.items()]


def _fonts(link: FieldBinding) -> Iterable[Option]:
    """The bundled one first. A font without Latin letters could not spell its own name."""
    bundled = installed(DEFAULT_FONT).font.family()
    yield Option(bundled, bundled, "Comes with Multiplane, so every machine has it.", font=bundled)
    latin = set(QFontDatabase.families(QFontDatabase.WritingSystem.Latin))
    for name in QFontDatabase.families():
        if name != bundled and not QFontDatabase.isPrivateFamily(name):
            yield Option(name, name, font=name * (name in latin))


KNOWN_NAMES: dict[tuple[type, str], OptionSource] = {
    (Sprite, "frame"): _frames,
    (Flipbook, "frames"): _frames,
    (Flipbook, "animation"): _animations,
    (Model, "animation"): _model_animations,
    (Text, "font"): _fonts,
    (TextRun, "font"): _fonts,
}
