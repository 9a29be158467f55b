"""The File menu's exports. The exporters and their dialog are imported by the first of them."""

from functools import partial
from typing import TYPE_CHECKING

from assets.exporters import TARGETS
from editor.actions import Action
from editor.context import Editor

if TYPE_CHECKING:
    from app.export import Exports


def _exports(editor: Editor) -> "Exports":
    from app.export import Exports

    exports: Exports = editor.service(Exports)
    return exports


def _as_png(editor: Editor) -> None:
    _exports(editor).as_png()


def _choose(kind: str | None, editor: Editor) -> None:
    _exports(editor).choose(kind)


def _again(editor: Editor) -> None:
    _exports(editor).again()


_exporting = partial(Action, menu="File", section="export")

ACTIONS = [
    _exporting("file.export_png", "Export PNG…", _as_png, icon="mdi6.image-outline",
               help="The camera's frame, at the stage's size."),
    _exporting("file.export_clip", "Export Clip…", partial(_choose, "mp4"),
               shortcut="Ctrl+Shift+M", icon="mdi6.movie-outline",
               help="A looping video, ready to post."),
    _exporting("file.export_as", "Export As…", partial(_choose, None), shortcut="Ctrl+Shift+E",
               icon="mdi6.export-variant", toolbar=True,
               help="A picture, a video, an animation, or a folder for an engine."),
    _exporting("file.export_again", "Export Again", _again, shortcut="Ctrl+E",
               help="Repeat this scene's last export."),
    *(
        _exporting(f"file.export_{name}", f"Export {target.title}…", partial(_choose, name),
                   menu="File/Export For", help=target.help)
        for name, target in TARGETS.items()
    ),
]  # fmt: skip
