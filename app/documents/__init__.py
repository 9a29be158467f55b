"""Documents and the disk: opening, saving, watching and recovering."""

from app.documents.files import DocumentFiles
from app.documents.recovery import Recovery

__all__ = ["DocumentFiles", "Recovery"]
