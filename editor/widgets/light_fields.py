"""Fields for the layers that a light reaches, and for a normal map."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from editor.widgets.controls import box_of, hbox, icon_button, squeezable
from editor.widgets.field import FieldBinding, FieldEditor
from editor.widgets.pickers import PathField
from editor.widgets.spec import FieldSpec
from render.scene.sprites import AUTO

_GENERAL = {None: "Its own plane", "all": "All layers"}


class LitLayersField(FieldEditor):
    """A menu of the layers by name, each with a tick. It stores their ids."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.button, self.menu = QPushButton(), QMenu(self)
        self.button.setAccessibleName(spec.label)
        self.button.setMenu(self.menu)
        self.menu.aboutToShow.connect(self._fill)
        squeezable(self.button)
        hbox(self.button, on=self)

    def display(self) -> None:
        names = [name for key, name in self._names().items() if key in self._listed()]
        text = "Mixed" if self.mixed else _GENERAL.get(self.value) or ", ".join(names) or "No layer"
        self.button.setText(text.replace("&", "&&"))

    def _names(self) -> dict[str, str]:
        layers = reversed(self.link.form.document.world.authored_layers)
        return {layer.id: layer.name or layer.id for layer in layers if layer.space == "world"}

    def _listed(self) -> tuple[str, ...]:
        return self.value if isinstance(self.value, tuple) and not self.mixed else ()

    def _fill(self) -> None:
        self.menu.clear()
        for value, title in _GENERAL.items():
            self._add(title, value, not self.mixed and self.value == value)
        self.menu.addSeparator()
        listed = self._listed()
        for key, name in self._names().items():
            others = tuple(each for each in listed if each != key)
            self._add(name, (others or None) if key in listed else (*listed, key), key in listed)

    def _add(self, title: str, value: object, ticked: bool) -> None:
        action = self.menu.addAction(title.replace("&", "&&"))
        action.setCheckable(True)
        action.setChecked(ticked)
        action.triggered.connect(lambda: self.link.set(value))


class NormalMapField(PathField):
    """A path, with a button that chooses a map made from the art."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.auto = icon_button("mdi6.auto-fix", "Make one from the art", partial(link.set, AUTO))
        box_of(self).addWidget(self.auto)
