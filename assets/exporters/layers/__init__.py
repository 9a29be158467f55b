"""The look baked for any engine: pictures, sprites on an atlas, and a manifest."""

import msgspec

from assets.exporters.baking import Baker
from assets.exporters.job import Job
from assets.exporters.layers.assembly import assemble
from assets.exporters.layers.game_data import game_data
from assets.exporters.live.compilation import Compilation
from assets.exporters.media import BROWSER_FORMATS
from assets.exporters.output import OutputFolder

__all__ = ["assemble", "write"]
_FORMATS = BROWSER_FORMATS._replace(sound=("wav", *BROWSER_FORMATS.sound))


def write(job: Job, output: OutputFolder) -> bytes:
    with job.engine() as engine:
        data = game_data(Compilation(job, engine, _FORMATS), output)
        # The baker rearranges the world, so it comes second.
        baker = Baker(job, engine, at_camera=True)
        manifest = msgspec.structs.replace(assemble(baker, output), **data)
    job.report += baker.report.lines()
    return msgspec.json.encode(manifest)
