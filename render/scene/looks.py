"""Looks, laid over a scene's settings."""

from msgspec.structs import replace

from render.scene.lighting import ScreenFog
from render.scene.sources import MultiplaneError
from render.scene.stage import Look, Settings
from render.scene.tree import converted

LOOK_FIELDS = tuple(name for name in Look.__struct_fields__ if name not in ("name", "weight"))
NO_FOG = ScreenFog(density=0.0)


def find_look(settings: Settings, name: str) -> Look:
    for look in settings.looks:
        if look.name == name:
            return look
    known = ", ".join(f'"{look.name}"' for look in settings.looks)
    raise MultiplaneError(
        f'there is no look "{name}"; '
        + (f"the looks are {known}" if known else "the scene has none")
    )


def with_look(settings: Settings, look: Look | str | None) -> Settings:
    """The settings under a look, which may be named. None leaves them as they are."""
    if look is None:
        return settings
    chosen = find_look(settings, look) if isinstance(look, str) else look
    values = {name: getattr(chosen, name) for name in LOOK_FIELDS}
    return replace(settings, **{name: value for name, value in values.items() if value is not None})


def without_weights(settings: Settings) -> Settings:
    """The settings with no look that shows by itself."""
    return replace(settings, looks=tuple(replace(look, weight=0.0) for look in settings.looks))


def look_of(settings: Settings, name: str = "current") -> Look:
    """A look that sets everything, to what it is in these settings."""
    look: Look = converted(settings, Look, name=name, fog=settings.fog or NO_FOG)
    return look
