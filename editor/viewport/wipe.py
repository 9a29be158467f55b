"""Two pictures of one scene, side by side under a bar that the user drags."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from render.pipeline import View


@dataclass
class Wipe:
    """A split view that shows a variant of the scene left of a draggable divider."""

    before: Callable[["View"], "View"]
    """From the viewport's own view to the one on the left, as `replace(view, post=False)`."""
    labels: tuple[str, str] = ("Before", "After")
    at: float = 0.5
    """The bar, as a share of the width."""
