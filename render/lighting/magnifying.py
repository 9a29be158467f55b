"""Lights of a plane that a dolly shows at another scale than the light map's own."""

from collections.abc import Iterable

from render.lighting.casters import WINDING
from render.lighting.lights import Eye


def magnified(eyes: Iterable[Eye], scale: float) -> tuple[Eye, ...]:
    """With their places and their casters scaled about the light."""
    scaled = []
    for offset, casters in eyes:
        lengths = None
        if casters is not None:
            lengths = casters * scale
            lengths[:, WINDING] = casters[:, WINDING]
        scaled.append(Eye(offset * scale, lengths))
    return tuple(scaled)
