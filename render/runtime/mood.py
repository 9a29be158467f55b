"""Changes a world's look and post while it runs, at once or over time."""

from typing import Any

from msgspec.structs import replace

from render.ecs import World
from render.post.blending import blend_looks, eased, mix_looks
from render.runtime.components import checked
from render.scene import MultiplaneError, Post, Settings, find_look, ranks, with_look
from render.scene.looks import without_weights


class Mood:
    """It writes evaluated settings only, so nothing that it does is saved."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.look: str | None = None
        self._post: Post | None = None
        self._start: Settings | None = None
        self._last_shown = world.authored_settings
        self._time = self._began = self._duration = 0.0
        world.override_settings(mix_looks, mix_looks, ranks.LOOK_MIX)

    @property
    def changing(self) -> bool:
        """Whether a timed change is under way, so that `advance` has work to do."""
        return self._start is not None

    def set_look(self, name: str | None, duration: float = 0.0) -> None:
        """None is the scene as it is saved, with its looks' weights. A chosen post is dropped."""
        if name is not None:
            find_look(self._world.authored_settings, name)
        self._change(name, None, duration)

    def set_post(self, post: Post | str | None, duration: float = 0.0) -> None:
        """A preset's name sets every value. None returns to the post of the look or the scene."""
        chosen = Post(post) if isinstance(post, str) else post  # type: ignore[arg-type]
        self._change(self.look, chosen and _checked(chosen), duration)

    def adjust_post(self, duration: float = 0.0, **values: Any) -> None:
        """Override these values, such as `vignette=0.8`, and leave the others alone."""
        post = self._target(self._world.authored_settings).post
        self._change(self.look, _checked(replace(post, **values)), duration)

    def advance(self, time: float) -> None:
        """Call it before each frame. A change begins at the last time given here."""
        self._time = time
        if self.changing:
            self._apply()

    def _change(self, look: str | None, post: Post | None, duration: float) -> None:
        # Only an override sees the weights as their tracks have them now.
        self._world.override_settings(self, self._shown, ranks.LOOK)
        self._start = self._last_shown
        self.look, self._post, self._began, self._duration = look, post, self._time, duration
        self._apply()

    def _apply(self) -> None:
        if self._time - self._began >= self._duration:
            self._start = None
        idle = not self.changing and self.look is None and self._post is None
        self._world.override_settings(self, None if idle else self._shown, ranks.LOOK)

    def _target(self, settings: Settings) -> Settings:
        # By name each time, for the look may be edited or deleted while it shows.
        look = next((look for look in settings.looks if look.name == self.look), None)
        settings = without_weights(with_look(settings, look) if look else mix_looks(settings))
        return settings if self._post is None else replace(settings, post=self._post)

    def _shown(self, settings: Settings) -> Settings:
        shown = self._target(settings)
        if self._start is not None:
            shown = blend_looks(self._start, shown, eased(self._time - self._began, self._duration))
        self._last_shown = shown
        return shown


def _checked(post: Post) -> Post:
    try:
        valid: Post = checked(post)
    except ValueError as error:
        raise MultiplaneError(str(error)) from None
    return valid
