"""A pose as a picture, which the GPU draws for each scale that is asked for."""

from functools import lru_cache
from typing import Any, Literal

from render.art.models.pose import Pose, PosedPart
from render.art.models.textures import map_uniforms, uv_density
from render.art.pictures import Picture, VectorPicture
from render.art.resources import Resources
from render.canvas import CLEAR, build, shader
from render.canvas.blending import FACTORS
from render.geometry import Rect
from render.gpu import Draw, Pass, Sampled, Submission, Texture
from render.gpu.data import Solid
from render.scene.sources import Rgba8

Aspect = Literal["COLOR", "NORMALS", "GLOW", "COVERAGE"]
"""What a picture shows of a surface, as model/surface.frag names it."""
_FINELY_SAMPLED = 256
"""Up to this many pixels across, a pixel is the mean of 3×3 samples, and beyond it of 2×2."""
_TARGET_STEP = 128


class ModelPicture(VectorPicture):
    """One aspect of a pose. Asking for its pixels needs the device's OpenGL context."""

    fleeting = True

    def __init__(
        self, pose: Pose, resources: Resources, shading: float, aspect: Aspect = "COLOR"
    ) -> None:
        self.box = pose.box
        self._pose, self._resources, self._shading, self._aspect = pose, resources, shading, aspect
        self._twins: dict[Aspect, ModelPicture] = {}
        resources.register(self)

    def twin(self, aspect: Aspect) -> "ModelPicture":
        if aspect not in self._twins:
            self._twins[aspect] = ModelPicture(self._pose, self._resources, 0, aspect)
        return self._twins[aspect]

    def pixels(self, scale: tuple[float, float], rect: Rect) -> Rgba8:
        (width, height), (far, near) = rect.size, self._pose.depths
        whole = max(self.box.size[0] * scale[0], self.box.size[1] * scale[1])
        samples = 3 if whole <= _FINELY_SAMPLED else 2
        onto_clip = {
            "uMiddle": (
                (rect.x0 + rect.x1) / 2 / scale[0],
                -(rect.y0 + rect.y1) / 2 / scale[1],
                (far + near) / 2,
            ),
            "uScale": (2 * scale[0] / width, 2 * scale[1] / height, -1 / (near - far)),
        }
        area, fine_area = (0, 0, width, height), (0, 0, width * samples, height * samples)
        sample_area = 1 / (scale[0] * scale[1] * samples**2)
        draws = [
            self._draw(part, onto_clip, sample_area)._replace(viewport=fine_area)
            for part in self._pose.parts
        ]
        across, down = (-(-side // _TARGET_STEP) * _TARGET_STEP for side in rect.size)
        fine, result = _targets(across, down, samples)
        mean = build(shader("model/mean.frag").defining(f"SAMPLES {samples}"))
        passes = [
            Pass(fine, fine_area, draws, CLEAR),
            Pass(result, area, [Draw(mean, 3, uniforms={"uSamples": Sampled(fine)})]),
        ]
        self._resources.device.submit(Submission(passes), once=True)
        return self._resources.device.read_pixels(result, area)

    def _draw(self, part: PosedPart, onto_clip: dict[str, Any], sample_area: float) -> Draw:
        primitive, vertices, indices = part
        material = primitive.material
        uniforms = onto_clip | {
            "uGlow": material.glow,
            "uCutoff": material.cutoff,
            "uShading": self._shading,
        }
        switches = {
            self._aspect: True,
            "MAP": material.texture,
            "GLOW_MAP": material.glow_texture,
            "BLENDED": material.blended,
            "CUT": material.cutoff,
            "UNLIT": material.unlit,
        }
        maps = ("uMap", material.texture, "aUv"), ("uGlowMap", material.glow_texture, "aGlowUv")
        for name, texture, field in maps:
            if texture:
                density = uv_density(primitive, vertices["aPosition"], field)
                uniforms |= map_uniforms(name, texture, density * sample_area)
        surface = shader("model/surface.frag", "model/surface.vert")
        return Draw(
            build(surface.defining(*(name for name, on in switches.items() if on))),
            indices.data.size,
            vertices,
            uniforms=uniforms,
            blend=FACTORS["alpha" if material.blended else "none"],
            solid=Solid(indices, hides=not material.blended, culled=not material.double_sided),
        )


def twin_of(aspect: Aspect, picture: Picture) -> Picture:
    assert isinstance(picture, ModelPicture)
    return picture.twin(aspect)


@lru_cache(maxsize=4)
def _targets(width: int, height: int, samples: int) -> tuple[Texture, Texture]:
    return Texture(width * samples, height * samples), Texture(width, height)
