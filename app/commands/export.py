"""`multiplane export`"""

from pathlib import Path

import click

from app.commands import options
from app.commands.printing import print_report
from app.plugin_option import load_plugins, plugin_option
from assets.exporters import TARGETS, Job, export_folder


@click.command("export")
@options.scene
@click.option("--to", "target", required=True, type=click.Choice(list(TARGETS)), help="The form.")
@click.option(
    "-o", "--output", metavar="DIR", required=True, type=options.PATH, help="The folder to fill."
)
@options.look
@options.force
@click.option(
    "--include-outside",
    is_flag=True,
    help="In a bundle, also copy outside files that are not art which the scene draws.",
)
@plugin_option
def command(
    scene: Path, target: str, output: Path, look: str | None, force: bool, include_outside: bool
) -> None:
    """Write a scene for another program, and list what was baked, approximated or dropped."""
    job = Job.open(scene, look)
    job.plugins, job.force, job.include_outside = load_plugins(), force, include_outside
    export_folder(job, target, output)
    print_report(job.report)
