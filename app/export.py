"""Running an export from the window, with its progress and its questions."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtGui import QOpenGLContext
from PySide6.QtWidgets import QApplication, QProgressDialog

from app.dialogs import PATIENCE_S, ask, choose_file_to_save, plain_label, tell
from app.export_dialog import ExportDialog, ExportRequest, suggested_path
from assets.exporters import TARGETS, Cancelled, Job, PictureOptions, export_folder, export_picture
from assets.exporters.time_left import TimeLeft
from assets.overwrite import MAX_LISTED, file_list
from editor.context import Editor
from editor.plugins import Plugins
from editor.preferences import recall, remember
from render.scene import MultiplaneError

if TYPE_CHECKING:
    from editor.document import Document

_REPLACE = "No export wrote these files, or they were changed since. Replace them?"
_INCLUDE = (
    "The scene names these files, but they are not in its folder and it does not draw them. "
    "Whoever gets the bundle could read them. Include them?"
)


class Exports:
    """Runs exports, and remembers each scene's last one."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._last: WeakKeyDictionary[Document, ExportRequest] = WeakKeyDictionary()

    @property
    def last(self) -> ExportRequest | None:
        document = self._editor.document
        return self._last.get(document) or self._stored().get(str(document.path))

    def as_png(self) -> None:
        document = self._editor.document
        start = suggested_path(document, "png")
        window, pictures = self._editor.window, "PNG pictures (*.png)"
        if path := choose_file_to_save(window, "Export PNG", start, pictures, ".png"):
            picture = PictureOptions(time=document.time)
            self.run(ExportRequest("png", str(path), picture), force=True)

    def choose(self, kind: str | None = None) -> None:
        dialog = ExportDialog(self._editor.window, self._editor.document, self.last, kind)
        request = dialog.request() if dialog.exec() else None
        dialog.deleteLater()
        if request:
            self.run(request)

    def again(self) -> None:
        if self.last:
            self.run(self.last)
        else:
            self.choose()

    def run(self, request: ExportRequest, force: bool = False) -> bool:
        """Whether it was written. The export draws a copy of the scene, in its own context."""
        editor, document, path = self._editor, self._editor.document, Path(request.path)
        job = Job(document.world.to_scene(), document.folder, document.path, request.look)
        job.plugins = editor.service(Plugins).loaded
        dialog = QProgressDialog("", "Cancel", 0, 0, editor.window)
        dialog.setWindowTitle("Multiplane")
        dialog.setLabel(plain_label(title := f"Exporting {path.name}…"))
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setMinimumDuration(round(PATIENCE_S * 1000))
        job.progress, job.force = partial(_show_progress, dialog, title, TimeLeft()), force
        job.ask_to_replace = partial(self._ask, dialog, _REPLACE, ["Replace"], -1)
        job.ask_to_include = partial(self._ask, dialog, _INCLUDE, ["Include", "Leave Out"], 1)
        try:
            if request.kind in TARGETS:
                export_folder(job, request.kind, path)
            else:
                export_picture(job, path, request.picture)
        except Cancelled:
            editor.say("The export was cancelled, and nothing was written.")
            return False
        except MultiplaneError as error:
            dialog.reset()
            tell(editor.window, f"{document.name} was not exported.", str(error))
            return False
        finally:
            dialog.reset()
            dialog.deleteLater()
        self._last[document] = request
        if document.path:
            remember(editor.settings, "exports", self._stored() | {str(document.path): request})
        editor.say(f"Exported {path}")
        if job.report:
            editor.report(f"Exported {path}", job.report)
        return True

    def _ask(
        self,
        progress: QProgressDialog,
        text: str,
        choices: list[str],
        default: int,
        files: list[Path],
    ) -> bool:
        """Whether the user takes the first choice."""
        progress.reset()  # or its timer would put it over the question
        more = "\n".join(map(str, files)) if len(files) > MAX_LISTED else ""
        choices = [*choices, "Cancel"]
        answer = ask(self._editor.window, text, file_list(files), choices, default, more)
        if answer == "Cancel":
            raise Cancelled
        return answer == choices[0]

    def _stored(self) -> dict[str, ExportRequest]:
        return recall(self._editor.settings, "exports", dict[str, ExportRequest], {})


def _show_progress(
    dialog: QProgressDialog, title: str, time_left: TimeLeft, done: int, total: int
) -> None:
    context = QOpenGLContext.currentContext()
    surface = context.surface() if context else None
    dialog.setLabelText(f"{title}\n{time_left.after(done, total).capitalize()}")
    dialog.setMaximum(total)
    dialog.setValue(done)
    if dialog.isVisible():
        QApplication.processEvents()
    if surface:  # painting the window has made another one current
        context.makeCurrent(surface)
    if dialog.wasCanceled():
        raise Cancelled
