"""The built-in components, by their name in a file."""

from render.scene.animation import Animation
from render.scene.controls import CONTROLS, Pin
from render.scene.fields import Data
from render.scene.lighting import Emission, Fog, Light, Occluder
from render.scene.media import Sound, Video
from render.scene.models import Model
from render.scene.particles import Particles
from render.scene.shapes import Mesh, Shape
from render.scene.sprites import Shader, Sprite
from render.scene.structure import (
    Clip,
    Instance,
    Marker,
    Mask,
    Order,
    Properties,
    RenderGroup,
    Script,
)
from render.scene.text import BitmapText, Text
from render.scene.tiles import TileMap
from render.scene.views import ViewTarget

COMPONENTS: dict[str, type[Data]] = {
    "sprite": Sprite,
    "shape": Shape,
    "text": Text,
    "bitmapText": BitmapText,
    "mesh": Mesh,
    "model": Model,
    "tileMap": TileMap,
    "particles": Particles,
    "video": Video,
    "sound": Sound,
    "fog": Fog,
    "light": Light,
    "occluder": Occluder,
    "emission": Emission,
    "shader": Shader,
    **CONTROLS,
    "pin": Pin,
    "order": Order,
    "clip": Clip,
    "mask": Mask,
    "renderGroup": RenderGroup,
    "view": ViewTarget,
    "marker": Marker,
    "properties": Properties,
    "animation": Animation,
    "script": Script,
    "instance": Instance,
}
