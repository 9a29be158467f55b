"""Field editors made from declarations, and the controls that panels share."""

from editor.widgets.controls import ElidedLabel, hbox, icon_button, note, search_box, vbox
from editor.widgets.field import FieldEdit
from editor.widgets.form import BoundForm, Form
from editor.widgets.search_popup import Option, SearchPopup
from editor.widgets.section import Section
from editor.widgets.spec import words

__all__ = [
    "BoundForm",
    "ElidedLabel",
    "FieldEdit",
    "Form",
    "Option",
    "SearchPopup",
    "Section",
    "hbox",
    "icon_button",
    "note",
    "search_box",
    "vbox",
    "words",
]
