"""What the scatter tool paints with: its items and its settings."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from assets import decode_scene, limits, locate, map_paths, read_bytes, readers, relative_path
from editor.drops import DraggedAsset
from editor.edits import scatter
from editor.preferences import recall, remember
from editor.state import EditorState
from editor.viewport.picking import Picker, is_group
from render.scene import EntityData, MultiplaneError, Sprite
from render.scene.fields import about, between
from render.scene.structure import Instance

Mode = Literal["paint", "area", "erase"]
MAX_ITEMS = 64
_USUAL_WIDTH = 64.0
"""Of an item whose picture has no known size."""


class ScatterSettings(scatter.Variation, frozen=True):
    """The ranges, and how densely and widely the brush paints."""

    spacing: Annotated[
        Annotated[float, between(1, 1e5)] | None,
        about("The least distance between copies; by default half their width.", "px"),
    ] = None
    radius: Annotated[
        Annotated[float, between(0, 1e5)] | None,
        about("How far from the stroke copies land; by default twice the spacing.", "px"),
    ] = None


class BrushItem(NamedTuple):
    """An entity to copy, with absolute paths, and the width at which it shows."""

    entity: EntityData
    width: float


class ScatterBrush(QObject):
    """The items, mode and settings that the tool and its panel share, as an editor service."""

    changed = Signal()

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._editor = editor
        self.items: list[BrushItem] = []
        self.mode: Mode = "paint"
        self.settings = recall(editor.settings, "scatter", ScatterSettings, ScatterSettings())
        self.random = np.random.default_rng()
        self.selection_is_newer = True
        """Whether entities were selected since the items were last chosen."""
        editor.selection_changed.connect(self._note_selection)

    @property
    def spacing(self) -> float:
        widths = [item.width for item in self.items] or [_USUAL_WIDTH]
        size = (self.settings.scale_from + self.settings.scale_to) / 2
        return self.settings.spacing or max(round(float(np.mean(widths)) * size / 2), 1)

    @property
    def radius(self) -> float:
        return 2 * self.spacing if self.settings.radius is None else self.settings.radius

    def entities(self) -> list[EntityData]:
        """The items, with the paths of the current document."""
        folder = self._editor.document.folder
        return map_paths([item.entity for item in self.items], lambda p: relative_path(p, folder))

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.changed.emit()

    def set_settings(self, settings: ScatterSettings) -> None:
        self.settings = settings
        remember(self._editor.settings, "scatter", settings)
        self.changed.emit()

    def set_items(self, items: Iterable[BrushItem]) -> None:
        """One of each art is kept."""
        by_art = {scatter.art_of(item.entity): item for item in items}
        self.items, self.selection_is_newer = list(by_art.values())[:MAX_ITEMS], False
        self.changed.emit()

    def take_assets(self, assets: Iterable[DraggedAsset], add: bool = False) -> None:
        """Images, frames, sheets and prefabs become the items, if there are any."""
        if found := [item for asset in list(assets)[:MAX_ITEMS] for item in _items_of(asset)]:
            self.set_items([*self.items, *found] if add else found)

    def take_selection(self, picker: Picker) -> None:
        """So do the selected sprites, instances and groups."""
        document = self._editor.document
        world = document.world
        found: dict[Hashable, tuple[int, EntityData]] = {}
        for row in world.topmost(document.selection.rows).tolist():
            has_art = any(world.component(row, name) for name in scatter.ART)
            if len(found) < MAX_ITEMS and (has_art or is_group(world, row)):
                [entity] = world.copy(row).entities()
                entity = replace(entity, name=entity.name or ("" if has_art else "Group"))
                found.setdefault(scatter.art_of(entity), (row, entity))
        items = []
        for row, entity in found.values():
            rows = np.array([row])
            shown = np.hypot(*picker.layer_matrices(rows)[:2, 0])
            width = picker.joined_box(rows).size[0] / shown or _USUAL_WIDTH
            entity = map_paths(entity, lambda path: locate(document.folder, path).as_posix())
            items.append(BrushItem(replace(entity, locked=False, visible=True), float(width)))
        if items:
            self.set_items(items)

    def _note_selection(self) -> None:
        self.selection_is_newer = True


def _items_of(asset: DraggedAsset) -> Iterator[BrushItem]:
    file = Path(asset.path)

    def item(name: str, width: float, **components: object) -> BrushItem:
        return BrushItem(EntityData("item", name, components=components), width)

    with suppress(MultiplaneError):
        if file.name.lower().endswith(".scene.json"):
            name = file.name[: -len(".scene.json")]
            yield item(name, _prefab_width(file), instance=Instance(asset.path))
        elif file.suffix.lower() in readers.SHEET_SUFFIXES:
            for name, frame in readers.read_sheet(file).frames.items():
                if asset.frame in (None, name):
                    yield item(Path(name).stem, frame.size[0], sprite=Sprite(asset.path, name))
        elif file.suffix.lower() in readers.IMAGE_SUFFIXES:
            width = asset.grid.cell[0] if asset.grid else readers.image_size(file)[0]
            yield item(file.stem, width, sprite=Sprite(asset.path, asset.frame, grid=asset.grid))


def _prefab_width(file: Path) -> float:
    """That of its widest sprite. A large scene is not read for a mere click on it."""
    try:
        layers = decode_scene(read_bytes(file, limits.MEGABYTE)).layers
    except MultiplaneError:
        return _USUAL_WIDTH
    parts = [(each, 1.0) for layer in layers for each in layer.entities]
    widths: list[float] = []
    for part, scale in parts:  # it grows by the children
        scale *= abs(part.scale[0])
        parts += [(child, scale) for child in part.children]
        if (sprite := part.components.get("sprite")) and len(widths) < MAX_ITEMS:
            art = DraggedAsset(str(locate(file.parent, sprite.image)), sprite.frame, sprite.grid)
            if not art.path.lower().endswith(".scene.json"):
                widths += [scale * (sprite.size or [i.width])[0] for i in _items_of(art)]
    return max(widths, default=0) or _USUAL_WIDTH
