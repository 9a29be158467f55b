"""A scene as it lies in a file. Components and the plan stay raw for a second reading."""

from msgspec import Raw

from render.scene import Data, EntityData, Layer, Settings

FORMAT, CLIPBOARD_FORMAT, VERSION = "multiplane", "multiplane.entities", 1


class FileEntity(EntityData, frozen=True, gc=False):
    components: Raw = Raw(b"{}")  # type: ignore[assignment]
    children: tuple["FileEntity", ...] = ()


class FileLayer(Layer, frozen=True):
    entities: tuple[FileEntity, ...] = ()


class FileScene(Settings, frozen=True, kw_only=True):
    format: str
    version: int
    plan: Raw = Raw(b"null")  # type: ignore[assignment]
    layers: tuple[FileLayer, ...] = ()


class FileEntities(Data, frozen=True):
    format: str
    version: int
    entities: tuple[FileEntity, ...] = ()


def is_foreign(component_name: str) -> bool:
    """A component whose name has a dot belongs to someone else, and is kept as it is."""
    return "." in component_name
