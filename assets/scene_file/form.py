"""A scene as it lies in a file. Components and the plan stay raw for a second reading."""

from msgspec import Raw

from render.scene import Data, EntityData, Layer, Settings

FORMAT, CLIPBOARD_FORMAT, VERSION = "multiplane", "multiplane.entities", 2


class FileEntity(EntityData, frozen=True, gc=False):
    """An entity as first decoded, with its components still as JSON text."""

    components: Raw = Raw(b"{}")  # type: ignore[assignment]
    children: tuple["FileEntity", ...] = ()


class FileLayer(Layer, frozen=True):
    """A layer as first decoded, with its root entities."""

    entities: tuple[FileEntity, ...] = ()


class FileScene(Settings, frozen=True, kw_only=True):
    """The root of a scene file, with its plan still as JSON text."""

    format: str
    version: int
    plan: Raw = Raw(b"null")  # type: ignore[assignment]
    layers: tuple[FileLayer, ...] = ()


class FileEntities(Data, frozen=True):
    """The root of the text that copying entities puts on the clipboard."""

    format: str
    version: int
    entities: tuple[FileEntity, ...] = ()


def is_foreign(component_name: str) -> bool:
    """A component whose name has a dot belongs to someone else, and is kept as it is."""
    return "." in component_name
