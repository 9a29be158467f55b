"""3D models."""

from functools import partial

from render.art.drawable import Drawable, Host, Stamp
from render.art.models.picture import ModelPicture, twin_of
from render.art.models.pose import pose_of
from render.art.resources import Resources
from render.geometry import Affine
from render.scene import listed
from render.scene.cycles import whole_cycles
from render.scene.model_data import ModelData, model_of
from render.scene.models import Model

_NORMALS, _GLOW = partial(twin_of, "NORMALS"), partial(twin_of, "GLOW")


def model_pipe(model: Model, resources: Resources) -> Drawable:
    return ModelDrawable(model, model_of(resources.read(model.file), model.file), resources)


class ModelDrawable(Drawable):
    """A model as one picture, which is replaced whenever its animation has moved on."""

    def __init__(self, model: Model, data: ModelData, resources: Resources) -> None:
        self._model, self._data, self._resources = model, data, resources
        animation = data.animations.get(model.animation)
        self.duration = animation.duration if animation else 0.0
        """Of its animation at a speed of 1, in seconds."""
        self.timed = bool(self.duration and model.speed)
        self.normals, self.error = _NORMALS, data.error and f"{model.file}: {data.error}"
        self.glow = _GLOW if any(any(p.primitive.material.glow) for p in data.parts) else None
        warnings = [data.warning] if data.warning else []
        if model.animation and animation is None:
            known = listed([f'"{name}"' for name in data.animations]) or "none"
            warnings.append(f'there is no animation "{model.animation}"; it has {known}')
        self.warning = f"{model.file}: {'; '.join(warnings)}" if warnings else ""
        self._pose(self._moment_at(0))

    def advance(self, time: float, host: Host) -> bool:
        moment = self._moment_at(float(time))
        if changed := moment != self._moment:
            self._pose(moment)
        return changed

    def _moment_at(self, time: float) -> float:
        model, duration = self._model, self.duration
        if not self.timed:  # so that keys on `time` can reach the very end
            is_past = model.loop and duration and not 0 <= model.time <= duration
            return model.time % duration if is_past else model.time
        if model.loop:
            moment = model.time + time * whole_cycles(model.speed, model.period, duration)
            return (moment + 1e-9) % duration  # rounding must not leave a lap just short
        return min(max(model.time + time * model.speed, 0), duration)

    def _pose(self, moment: float) -> None:
        pose, self._moment = pose_of(self._data, self._model, moment), moment
        picture = ModelPicture(pose, self._resources, self._model.shading)
        self.show(Stamp(picture, Affine.onto(pose.box)))
