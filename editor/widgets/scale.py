"""A scale, whose X and Y can be linked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from editor import theme
from editor.preferences import recall, remember
from editor.widgets.controls import icon_button
from editor.widgets.field import FieldBinding
from editor.widgets.numbers import NumberBox, VectorField
from editor.widgets.rows import BUTTON
from editor.widgets.spec import FieldSpec

_KEY = "forms/linked_scale"


class ScaleField(VectorField):
    """Edits X and Y. While they are linked, the other keeps its ratio and its sign."""

    def __init__(self, spec: FieldSpec, link: FieldBinding, items: list[FieldSpec]) -> None:
        super().__init__(spec, link, items)
        self.chain = icon_button("mdi6.link-variant", "Link X and Y", size=BUTTON)
        self.chain.setCheckable(True)
        self.chain.setChecked(recall(link.form.editor.settings, _KEY, bool, True))
        self.chain.toggled.connect(self._toggled)
        self.grid.addWidget(self.chain, 0, 2)
        self._show_chain()

    def link_of(self, at: int) -> FieldBinding:
        return _Axis(self.link.form, (*self.link.path, at), self.link.depth, self)

    def number_boxes(self) -> list[NumberBox]:
        return super().number_boxes()[: 1 if self.chain.isChecked() else 2]

    def set_linked(self, axis: int, value: Any, typing: bool) -> None:
        def scaled(old: Any) -> Any:
            """`old` is one pair, or an array of them."""
            pairs = np.array(old, float)
            before, other = pairs[..., axis], pairs[..., 1 - axis]
            after = value(before) if callable(value) else value
            ratio = np.divide(other, np.abs(before), out=np.ones_like(other), where=before != 0)
            pairs[..., 1 - axis] = self.parts[1 - axis].range.held(np.round(ratio * abs(after), 9))
            pairs[..., axis] = after
            return pairs if pairs.ndim > 1 else tuple(pairs.tolist())

        self.link.set(scaled if self.mixed else scaled(self.value), typing)

    def _toggled(self, linked: bool) -> None:
        remember(self.link.form.editor.settings, _KEY, linked)
        self._show_chain()

    def _show_chain(self) -> None:
        linked = ("mdi6.link-variant", "accent"), ("mdi6.link-variant-off", "muted")
        self.chain.setIcon(theme.icon(*linked[not self.chain.isChecked()]))


@dataclass(frozen=True)
class _Axis(FieldBinding):
    scale: ScaleField | None = None

    def set(self, value: Any, typing: bool = False) -> None:
        if self.scale and self.scale.chain.isChecked():
            self.scale.set_linked(int(self.path[-1]), value, typing)
        else:
            super().set(value, typing)
