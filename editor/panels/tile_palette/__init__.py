"""The tiles that the brush can paint."""

from editor.context import Editor
from editor.panel import Dock, Panel


def _panel(editor: Editor) -> Panel:
    from editor.panels.tile_palette.panel import TilePalettePanel

    return TilePalettePanel(editor)


DOCK = Dock("tile_palette", "Tiles", "mdi6.grid", "right-bottom", _panel, open_at_start=False)
