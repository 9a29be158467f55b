"""Pictures, animations, and folders for other programs.

job = Job.open("forest.scene.json")
export_picture(job, Path("forest.png"), PictureOptions(size=(3840, 2160)))
export_folder(job, "pixi", Path("web"))
print(*job.report, sep="\\n")
"""

from typing import TYPE_CHECKING

from assets.exporters.job import Cancelled, Job
from assets.exporters.targets import TARGETS, export_folder
from assets.overwrite import OverwriteError

__all__ = [
    "MAX_FRAMES",
    "TARGETS",
    "Cancelled",
    "Job",
    "OverwriteError",
    "PictureOptions",
    "export_folder",
    "export_picture",
    "format_mismatch",
]

if TYPE_CHECKING:
    from assets.exporters.pictures import (
        MAX_FRAMES,
        PictureOptions,
        export_picture,
        format_mismatch,
    )
else:

    def __getattr__(name):
        # The editor lists `TARGETS` at its start, when it has no use for the encoders.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from assets.exporters import pictures

        return getattr(pictures, name)
