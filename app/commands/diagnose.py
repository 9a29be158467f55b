"""`multiplane diagnose`"""

from pathlib import Path

import click

from app.commands import options
from app.commands.printing import print_output, print_report
from app.plugin_option import plugin_option


@click.command("diagnose")
@options.scene
@click.option("--frames", type=options.FRAMES, default=1, help="How many frames to play; 1.")
@options.fps
@options.no_cache
@options.look
@options.allow_scripts
@plugin_option
def command(
    scene: Path, frames: int, fps: float, no_cache: bool, look: str | None, allow_scripts: bool
) -> None:
    """Play a scene, and print the state of its segments and caches as JSON."""
    job = options.open_job(scene, look, allow_scripts)
    with job.engine(strict=False) as engine:
        engine.view.cache, engine.view.profile = not no_cache, True
        for number in range(frames):
            engine.frame(number / fps)
        print_output(engine.renderer.diagnostics(engine.view).to_json())
        job.check(engine, strict=False)
    print_report(job.report)
