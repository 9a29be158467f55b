"""What can go wrong on the GPU."""

import re

from render.scene.sources import MultiplaneError


class GpuError(MultiplaneError):
    """OpenGL is missing, too old, or refused some work."""


class ContextLostError(GpuError):
    """The driver was reset, and all that the context held is gone."""

    def __init__(self) -> None:
        super().__init__("the graphics driver was reset, and the OpenGL context is lost")


class ShaderError(GpuError):
    """A shader that does not compile or link, with the driver's log and the line."""

    def __init__(self, stage: str, log: str) -> None:
        super().__init__(f"{stage} shader: {log.strip()}")
        self.stage, self.log = stage, log.strip()
        # Mesa, AMD, Intel and Apple write "0:12", NVIDIA "0(12)".
        place = re.search(r"\b\d+[:(](\d+)", log)
        self.line = int(place[1]) if place else None
