"""The look baked for any engine: pictures, sprites on an atlas, and a manifest."""

import msgspec

from assets.exporters.baking import baking
from assets.exporters.job import Job
from assets.exporters.layers.assembly import assemble
from assets.exporters.output import OutputFolder

__all__ = ["assemble", "write"]


def write(job: Job, output: OutputFolder) -> bytes:
    with baking(job) as baker:
        return msgspec.json.encode(assemble(baker, output))
