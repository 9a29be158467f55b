"""The controls that tools and panels share, and field editors made from declarations.

The editors are imported from their modules, such as `form`, since only panels need them.
"""

from editor.widgets.controls import ElidedLabel, hbox, icon_button, note, search_box, vbox

__all__ = ["ElidedLabel", "hbox", "icon_button", "note", "search_box", "vbox"]
