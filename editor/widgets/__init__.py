"""Field editors made from declarations, and the controls that panels share."""

from editor.widgets.controls import STYLE, Caption, across, down, icon_button, note, search_box
from editor.widgets.field import Edit
from editor.widgets.form import BoundForm, Form
from editor.widgets.search_popup import Option, SearchPopup
from editor.widgets.section import Section
from editor.widgets.spec import words

__all__ = [
    "STYLE",
    "BoundForm",
    "Caption",
    "Edit",
    "Form",
    "Option",
    "SearchPopup",
    "Section",
    "across",
    "down",
    "icon_button",
    "note",
    "search_box",
    "words",
]
