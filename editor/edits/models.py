"""What a model starts with when it is put into a scene."""

from msgspec.structs import replace

from render.art.models.pose import pose_of
from render.scene.model_data import ModelData
from render.scene.models import Model

SHADING = 0.8
_HANDY_SIZES, _FITTED_SIZE = (32, 640), 240
"""In pixels. A model may be made in metres, centimetres or anything else."""


def starting_model(path: str, data: ModelData) -> Model:
    """Shaded, of a handy size, and playing its idle animation or else its longest."""
    model = Model(path, shading=SHADING)
    size = max(pose_of(data, model, 0).box.size)
    if not _HANDY_SIZES[0] <= size <= _HANDY_SIZES[1]:
        model = replace(model, unit=float(f"{min(model.unit * _FITTED_SIZE / size, 1e9):.2g}"))
    lengths = {name: each.duration for name, each in data.animations.items() if each.duration}
    best = max(lengths, key=lambda name: ("idle" in name.lower(), lengths[name]), default="")
    return replace(model, animation=best)
