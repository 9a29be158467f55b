"""A Tiled map: tile layers and tile objects where they can be, and image layers for the rest."""

from assets.exporters.baking import baking
from assets.exporters.job import Job
from assets.exporters.output import OutputFolder
from assets.exporters.tiled.writer import MapWriter


def write(job: Job, output: OutputFolder) -> bytes:
    with baking(job) as baker:
        return MapWriter(baker, output).document()
