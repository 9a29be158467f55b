"""Arguments and options that the drawing commands share."""

import math
import re
from pathlib import Path
from typing import Any

import click

from app.plugin_option import load_plugins
from assets.exporters import Job
from assets.exporters.pictures import MAX_FRAMES
from assets.prefabs import all_path_uses
from render.scene.fields import LARGEST

PATH = click.Path(path_type=Path, readable=False)
"""Whoever opens the file says what is wrong with it."""


class Numbers(click.ParamType):  # type: ignore[type-arg]
    """A click type for numbers separated by commas or an x, each within its own bounds.

    The last few may be optional.
    """

    def __init__(self, name: str, *bounds: tuple[float, float], least: int = 0) -> None:
        self.name, self._bounds, self._least = name, bounds, least or len(bounds)

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        parts = re.split("[,xX×]", str(value))
        if not self._least <= len(parts) <= len(self._bounds):
            self.fail(f'"{value}" does not have the form {self.name}', param, ctx)
        numbers = []
        for part, (low, high) in zip(parts, self._bounds, strict=False):
            kind = type(low)
            try:
                numbers.append(kind(part))
            except ValueError:
                numbers.append(math.nan)
            if not low <= numbers[-1] <= high:
                wanted = "a whole number" if kind is int else "a number"
                self.fail(f'"{part}" is not {wanted} from {low:g} to {high:g}', param, ctx)
        return tuple(numbers) if len(self._bounds) > 1 else numbers[0]


COORDINATE, SIDE = (-LARGEST, LARGEST), (1, 10**9)

scene = click.argument("scene", type=PATH)
fps = click.option(
    "--fps", type=Numbers("F", (0.001, 1000.0)), default=30.0, help="Frames a second; 30."
)
no_cache = click.option("--no-cache", is_flag=True, help="Draw everything live.")
look = click.option("--look", metavar="NAME", help="One of the scene's looks.")
allow_scripts = click.option("--allow-scripts", is_flag=True, help="Run the scene's Python.")
force = click.option(
    "--force", is_flag=True, help="Replace files that no export wrote, or that were changed since."
)
FRAMES = Numbers("N", (1, MAX_FRAMES))


def open_job(scene: Path, look: str | None, allow_scripts: bool) -> Job:
    job = Job.open(scene, look, allow_scripts)
    job.plugins = load_plugins()
    uses = all_path_uses(job.scene, job.assets)
    if not allow_scripts and any(kind == "script" for _, kind in uses):
        job.note("Warning: the scene's scripts are not run without --allow-scripts.")
    return job
