"""The exports that fill a folder."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from assets.exporters.instances import write_out_instances
from assets.exporters.job import Job
from assets.exporters.neutral_paths import with_neutral_paths
from assets.exporters.output import output_to
from assets.exporters.provenance import RecordedFolder
from assets.exporters.report import in_reading_order


class ExportFormat(NamedTuple):
    """A folder export, as the command line and the export dialog describe it."""

    title: str
    main_file: str
    help: str


TARGETS = {
    "bundle": ExportFormat(
        "Bundle", "scene.json", "The scene and all that it uses, ready to be moved."
    ),
    "layers": ExportFormat(
        "Baked Layers", "layers.json", "Lit and filtered pictures for any engine."
    ),
    "tiled": ExportFormat(
        "Tiled Map", "map.tmx", "Tile layers, tile objects and baked image layers."
    ),
    "pixi": ExportFormat("PixiJS Page", "index.html", "A web page and a module that play it live."),
    "godot": ExportFormat(
        "Godot Scene", "scene.tscn", "Native nodes for Godot 4, with live light and animation."
    ),
    "plan": ExportFormat(
        "Segment Plan", "plan.json", "Which layers are cached and which are live."
    ),
}
"""Each is a module of this package with `write(job, output)`, which gives the main file's bytes."""


def export_folder(job: Job, target: str, folder: Path) -> Path:
    """Returns the main file."""
    write = import_module(f".{target}", __package__).write
    if target != "plan":
        write_out_instances(job)
    job = with_neutral_paths(job)
    with output_to(job, folder, RecordedFolder(folder, target)) as output:
        output.write(TARGETS[target].main_file, write(job, output))
        job.report[:] = in_reading_order(job.report)
    return folder / TARGETS[target].main_file
