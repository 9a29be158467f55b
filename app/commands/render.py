"""`multiplane render`"""

import re
import sys
from pathlib import Path
from time import monotonic
from typing import Any

import click

from app.commands import options
from app.commands.options import COORDINATE, SIDE, Numbers
from app.commands.printing import print_report
from app.plugin_option import plugin_option
from assets.exporters import PictureOptions, export_picture, format_mismatch
from assets.exporters.time_left import TimeLeft
from render.scene.stage import MAX_DOLLY

_LOG_INTERVAL_S = 3.0


@click.command("render")
@options.scene
@click.option(
    "-o", "--output", metavar="OUT", required=True, type=options.PATH,
    help="A .png, .jpg, .webp, .gif, .mp4, .webm or .mov, or a pattern such as f%03d.png.",
)  # fmt: skip
@click.option(
    "--size", type=Numbers("WxH", SIDE, SIDE), metavar="WxH",
    help="Fitted by the stage's scale mode; by default the stage's size.",
)  # fmt: skip
@click.option("--fill", is_flag=True, help="Crop the frame to fill --size, with no bars.")
@click.option("--time", type=Numbers("SECONDS", (0.0, 1e6)), default=0.0, help="By default 0.")
@click.option("--frames", type=options.FRAMES, help="Draw this many frames, from --time on.")
@click.option(
    "--seconds", type=Numbers("S", (0.001, 1e6)),
    help="Instead of --frames. With neither, a video lasts as long as the scene's animation.",
)  # fmt: skip
@click.option("--loop", is_flag=True, help="Make the last frame lead into the first.")
@click.option("--lossless", is_flag=True, help="Keep an animated WebP exact, and far larger.")
@options.fps
@click.option(
    "--camera",
    type=Numbers(
        "X,Y[,ZOOM[,DOLLY]]", COORDINATE, COORDINATE, (1e-4, 1e4), (-MAX_DOLLY, MAX_DOLLY), least=2
    ),
    help="The world point at the centre of the stage.",
)  # fmt: skip
@click.option(
    "--region", type=Numbers("X,Y,W,H", COORDINATE, COORDINATE, SIDE, SIDE),
    help="This rectangle of the stage's plane, at 1:1. It may reach outside.",
)  # fmt: skip
@click.option("--layer", metavar="ID", help="Draw only this layer.")
@click.option("--transparent", is_flag=True, help="Leave the background out.")
@click.option("--no-light", is_flag=True, help="Leave light and darkness out.")
@click.option("--no-post", is_flag=True, help="Leave the post look out.")
@options.no_cache
@options.look
@options.allow_scripts
@options.force
@plugin_option
def command(
    scene: Path, output: Path, no_light: bool, no_post: bool, no_cache: bool,
    look: str | None, allow_scripts: bool, force: bool, **framing: Any,
) -> None:  # fmt: skip
    """Draw a scene to a picture, an animation, a video or a numbered sequence."""
    picture = PictureOptions(cache=not no_cache, light=not no_light, post=not no_post, **framing)
    if picture.size and picture.region:
        raise click.UsageError("--region is drawn at 1:1, so it takes no --size")
    if cause := format_mismatch(output, picture):
        raise click.UsageError(f"{output}: {cause}")
    if not picture.moving and re.search(r"%\d*d", output.name):
        raise click.UsageError(f"{output}: a numbered pattern needs --frames or --seconds")
    job = options.open_job(scene, look, allow_scripts)
    job.force = force
    job.progress = progress = _Progress()
    try:
        export_picture(job, output, picture)
    finally:
        progress.clear()
    print_report(job.report)


class _Progress:
    """On standard error: one line that a terminal rewrites, or else a line now and then."""

    def __init__(self) -> None:
        self._time_left, self._logged, self._width = TimeLeft(), monotonic(), 0

    def __call__(self, done: int, total: int) -> None:
        if total == 1:
            return
        left = self._time_left.after(done, total)
        line = f"Frame {done + 1} of {total}" + (left and f", {left}")
        if sys.stderr.isatty():
            self._width = max(self._width, len(line))
            click.echo(f"\r{line:{self._width}}", nl=False, err=True)
        elif monotonic() - self._logged > _LOG_INTERVAL_S:
            self._logged = monotonic()
            click.echo(line, err=True)

    def clear(self) -> None:
        if self._width:
            click.echo(f"\r{'':{self._width}}\r", nl=False, err=True)
