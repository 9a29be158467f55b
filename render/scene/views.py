"""Second cameras."""

from typing import Annotated, Literal

import msgspec

from render.scene.fields import Data, Id, about, between

VIEW_PREFIX = "view:"
"""An image whose path starts with this is the picture of the view of that name."""
Side = Annotated[int, between(1, 4096)]


class ViewTarget(Data, frozen=True):
    """Draws the scene to a texture, which a sprite shows when its image is `view:NAME`."""

    name: Annotated[Id, about("What sprites call it.")] = "map"
    size: Annotated[tuple[Side, Side], about("Of the texture.", "px")] = (256, 256)
    follow: Annotated[
        Literal["entity", "camera"], about("Look at this entity, or show what the camera sees.")
    ] = "entity"
    zoom: Annotated[
        float, msgspec.Meta(ge=1e-4, le=1e4), about("0.25 shows four times as far.", soft=(0.05, 4))
    ] = 1.0
    rotate: Annotated[bool, about("Turn with the entity.")] = False
    layers: Annotated[tuple[Id, ...], about("The ids of those shown; by default the world's.")] = ()
    transparent: Annotated[bool, about("Leave the background out.")] = False
    light: Annotated[bool, about("Show light and fog.")] = True
    post: Annotated[bool, about("Apply the scene's filters and post look inside it too.")] = False
