"""One way of looking at a world."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple

from render.ecs import World
from render.scene.looks import with_look
from render.scene.stage import Camera, Look, Settings


class Window(NamedTuple):
    """A free look at the stage's plane, as the editor and `--region` take."""

    x: float = 0.0
    y: float = 0.0
    """The point of the stage at the output's top left corner."""
    scale: float = 1.0
    """Output pixels for each stage pixel."""


@dataclass(eq=False, slots=True, weakref_slot=True)
class View:
    """What to draw of a world, at what size and through which camera. Change it in place."""

    world: World
    size: tuple[int, int] | None = None
    """In device pixels; by default the stage's size."""
    window: Window | None = None
    """By default the stage is fitted to the size, by its scale mode."""
    camera: Camera | None = None
    """By default the world's."""
    look: Look | None = None
    """Laid over the world's settings, for this view alone."""
    tile: tuple[int, int, int, int] | None = None
    """Draw only this x, y, width and height of the output."""
    pixel_ratio: float = 1.0
    """Device pixels for each stage pixel under the scale mode `noScale`."""
    only_layers: frozenset[str] | None = None
    transparent: bool = False
    """Leave the background out."""
    cache: bool = True
    parallax: bool = True
    light: bool = True
    scene_filters: bool = True
    unfiltered: tuple[str, frozenset[str]] | None = None
    """The word "entities" or "layers", and the ids of those to draw without their filters."""
    post: bool = True
    profile: bool = False
    """Time segments and filters. It makes the CPU wait for the GPU."""
    fitted: bool = True
    """False: the camera's frame is the view itself, at `pixel_ratio`, whatever the scale mode."""
    viewport: tuple[float, float, float, float] | None = None
    """Its x, y, width and height as shares of the engine's output; by default all of that."""
    order: float = 0
    """Higher is in front. Equal orders lie as they were added."""
    enabled: bool = True
    interactive: bool = True
    """False lets the pointer through to the views behind."""
    draft: int = 1
    """Above 1, the picture is this many times smaller, as its `scale` says. Not in `capture`."""

    @property
    def settings(self) -> Settings:
        return with_look(self.world.settings, self.look)

    def become(self, other: "View") -> None:
        """Take on all of another's values. Caches live as long as their view, and so are kept."""
        for name in _FIELDS:
            setattr(self, name, getattr(other, name))


_FIELDS = [field.name for field in fields(View)]
_PLACING = ("viewport", "order", "enabled", "interactive")
view_state = attrgetter(*(name for name in _FIELDS if name not in _PLACING))
"""All that the view's own picture depends on."""
