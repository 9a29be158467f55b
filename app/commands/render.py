"""`multiplane render`"""

import re
import sys
from pathlib import Path
from typing import Any

import click

from app.commands import options
from app.commands.options import COORDINATE, SIDE, Numbers
from app.plugin_option import plugin_option
from assets.exporters import PictureOptions, export_picture, format_mismatch


@click.command("render")
@options.scene
@click.option(
    "-o", "--output", metavar="OUT", required=True, type=options.PATH,
    help="A .png, .jpg or .webp; with --frames also a .gif, or a pattern such as f%03d.png.",
)  # fmt: skip
@click.option(
    "--size", type=Numbers("WxH", SIDE, SIDE), metavar="WxH",
    help="Fitted by the stage's scale mode; by default the stage's size.",
)  # fmt: skip
@click.option("--time", type=Numbers("SECONDS", (0.0, 1e6)), default=0.0, help="By default 0.")
@click.option("--frames", type=options.FRAMES, help="Draw this many frames, from --time on.")
@options.fps
@click.option(
    "--camera", type=Numbers("X,Y[,ZOOM]", COORDINATE, COORDINATE, (1e-4, 1e4), least=2),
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
    """Draw a scene to a picture, an animation or a numbered sequence."""
    picture = PictureOptions(cache=not no_cache, light=not no_light, post=not no_post, **framing)
    if picture.size and picture.region:
        raise click.UsageError("--region is drawn at 1:1, so it takes no --size")
    if cause := format_mismatch(output, picture):
        raise click.UsageError(f"{output}: {cause}")
    if picture.frames is None and re.search(r"%\d*d", output.name):
        raise click.UsageError(f"{output}: a numbered pattern needs --frames")
    job = options.open_job(scene, look, allow_scripts)
    job.force = force
    if picture.frames and sys.stderr.isatty():
        job.progress = _show_progress
    export_picture(job, output, picture)
    options.print_report(job.report)


def _show_progress(done: int, total: int) -> None:
    click.echo(f"\rFrame {done + 1} of {total}", nl=done + 1 == total, err=True)
