"""What plugs into the viewport. List subclasses in `app.registry`.

All positions are the widget's logical pixels. `Viewport.layer_matrix` and `entity_matrix` lead
there, and their inverses lead back.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from editor.document import Document
from editor.viewport.screens import Screen

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport

Point = tuple[float, float]


class PointerEvent(NamedTuple):
    """The mouse position in the widget's logical pixels, with the modifier keys held."""

    position: Point
    shift: bool = False
    ctrl: bool = False
    alt: bool = False
    right: bool = False
    """The right button, not the left."""


@dataclass(frozen=True)
class Handle:
    """A grip that the viewport draws, and that takes a press before any tool does."""

    position: Point
    drag: Callable[[PointerEvent], object]
    """Edits the document. The pointer is shifted to where the handle's centre should go."""
    shape: Literal["square", "circle", "diamond"] = "circle"
    cursor: Qt.CursorShape = Qt.CursorShape.SizeAllCursor
    hint: str = ""
    """Shown in the status bar under the pointer."""
    color: str = ""
    double_click: Callable[[], object] | None = None
    release: Callable[[PointerEvent], object] | None = None
    cancel: Callable[[], object] | None = None
    """Edits are rolled back anyway; this is for anything else that the drag changed."""
    covers: Callable[[Point], bool] | None = None
    """Makes it an area, such as a line, that its owner draws. Its pointer is not shifted."""


class ViewportPart:
    """The base of tools and overlays. The viewport makes one of each class, and keeps it."""

    id: ClassVar[str]
    title: ClassVar[str] = ""
    icon: ClassVar[str] = ""
    shortcut: ClassVar[str] = ""

    def __init__(self, viewport: "Viewport") -> None:
        self.viewport, self.editor = viewport, viewport.editor

    @property
    def document(self) -> Document:
        return self.editor.document

    def paint(self, painter: QPainter) -> None:
        """Over the finished picture. The painter's state is saved and restored around it."""

    def handles(self) -> Iterable[Handle]:
        """Asked for on each paint and press. A drag keeps the one that it began with."""
        return ()


class Overlay(ViewportPart):
    """Draws over the scene under every tool. With a `title`, the View menu can turn it off.

    Its handles and `pick` work under the tools that select.
    """

    shown_at_start: ClassVar[bool] = True

    def pick(self, position: Point) -> str | None:
        """The entity whose icon is here. Icons are picked before pictures."""
        return None


class Tool(ViewportPart):
    """A mode of the mouse, with a toolbar button.

    The viewport makes one undo step of all edits between `press` and `release`, and rolls them
    back before `cancel`. It pans and zooms by itself, and repaints after each event.
    """

    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.ArrowCursor
    hint: ClassVar[str] = ""
    selects: ClassVar[bool] = False
    takes_right_button: ClassVar[bool] = False
    """Otherwise the right button opens the context menu."""

    def activate(self) -> None: ...

    def deactivate(self) -> None: ...

    def options(self) -> QWidget | None:
        """Asked for once; shown above the viewport while the tool is active."""
        return None

    def hover(self, pointer: PointerEvent) -> bool | None:
        """The pointer moves with no button down. Return True to repaint."""
        return None

    def press(self, pointer: PointerEvent) -> None: ...

    def drag(self, pointer: PointerEvent) -> None: ...

    def release(self, pointer: PointerEvent) -> None: ...

    def double_click(self, pointer: PointerEvent) -> None:
        """In place of the second `press`; `drag` and `release` follow as usual."""
        self.press(pointer)

    def cancel(self) -> None:
        """The gesture was interrupted; no `release` follows."""

    def key(self, event: QKeyEvent) -> bool:
        """Offered each key before any shortcut. Return True to take it."""
        return False


class Takeover:
    """Replaces the viewport's drawing and input, as play does. See `Viewport.take_over`."""

    def draw(self, screen: Screen) -> None:
        """Cover the screen with a frame. The OpenGL context is current."""

    def input(self, event: QEvent) -> bool:
        """Mouse, wheel, key and focus events. Return True to take a key from the shortcuts."""
        return False

    def released(self) -> None:
        """Called on losing the viewport. The OpenGL context is current, so free GL objects here."""
