"""Pictures, animations, and folders for other programs."""

from assets.exporters import (
    Cancelled,
    Job,
    OverwriteError,
    PictureOptions,
    export_folder,
    export_picture,
)

__all__ = [
    "Cancelled",
    "Job",
    "OverwriteError",
    "PictureOptions",
    "export_folder",
    "export_picture",
]
