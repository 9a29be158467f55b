"""3D models."""

from typing import Annotated

from render.scene.cycles import Period
from render.scene.fields import Data, Fraction, Number, Positive, about, between

MODEL_SUFFIXES = (".glb", ".gltf")


class Model(Data, frozen=True, gc=False):
    """A glTF model, seen from +z with +y up. Its origin is at the entity's position."""

    file: Annotated[str, about("A .glb or .gltf file.", editor="model", path=True)]
    unit: Annotated[Positive, about("The size of one of its units.", "px", soft=(1, 400))] = 100.0
    rotation: Annotated[
        tuple[Number, Number, Number], about("About x, y and z. It turns about z first.", "°")
    ] = (0.0, 0.0, 0.0)
    perspective: Annotated[
        float, between(0, 120), about("The angle of view that it fills; 0 is none.", "°")
    ] = 0.0
    shading: Annotated[Fraction, about("How much a fixed light from the upper left models it.")] = (
        0.0
    )
    animation: Annotated[str, about("One of the file's; by default it is at rest.")] = ""
    time: Annotated[
        Number, about("Where the animation is at the scene's time 0.", "s", soft=(0, 10))
    ] = 0.0
    speed: Annotated[Number, about("Of the animation; 0 holds it.", soft=(-4, 4))] = 1.0
    loop: Annotated[bool, about("The animation repeats, and else holds its end.")] = True
    period: Period = None
