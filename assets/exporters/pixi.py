"""A web page that shows the `layers` export in PixiJS 8."""

from html import escape
from string import Template

import msgspec

import resources
from assets.exporters.baking import baking
from assets.exporters.job import Job
from assets.exporters.layers import assemble
from assets.exporters.output import OutputFolder
from assets.exporters.report import DROPPED, SCENE, rule
from render.canvas.blending import BACKDROP_BLENDS

PIXI_VERSION = "8.23.0"
_FOLDER = resources.ROOT / "pixi"


def write(job: Job, output: OutputFolder) -> bytes:
    """The scene's own words are only ever in JSON files, but for the page's escaped title."""
    with baking(job) as baker:
        manifest = assemble(baker, output)
        baker.report.add(SCENE, rule(DROPPED, "stage.scaleMode", "the page only shrinks to fit"))
    if modes := BACKDROP_BLENDS & {layer.blend for layer in manifest.layers}:
        job.note(
            "Approximated (PixiJS blends translucent pixels otherwise, and lacks some modes): "
            f"the blend modes {', '.join(sorted(modes))}."
        )
    output.write("layers.json", msgspec.json.encode(manifest))
    output.write("multiplane.js", (_FOLDER / "multiplane.js").read_bytes())
    page = Template((_FOLDER / "index.html").read_text("utf-8"))
    return page.substitute(title=escape(job.name), version=PIXI_VERSION).encode(errors="replace")
