"""One slider that sets a layer's parallax, focus blur and haze together."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from editor import theme
from editor.context import Editor
from editor.widgets import hbox, note
from history import Gesture
from render.scene import Blur, Filter, Haze, Layer

_STEPS = 100
_PARALLAX, _BLUR, _HAZE = 0.9, 12.0, 0.6
"""What a depth of 1 takes from the parallax, and gives as blur radius and haze."""


def at_depth(layer: Layer, depth: float) -> Layer:
    """-1 is near, 0 the plane in focus, and 1 far."""
    radius, parallax = round(_BLUR * abs(depth), 2), round(1 - _PARALLAX * depth, 3)
    tracks = layer.animation.tracks if layer.animation else ()
    keyed = any(track.field.startswith("filters.") for track in tracks)
    filters = _with(layer.filters, Blur((0.0, 0.0)), keyed, radius=(radius, radius))
    filters = _with(filters, Haze(amount=0.0), keyed, amount=round(_HAZE * max(depth, 0), 3))
    return replace(layer, parallax=(parallax, parallax), filters=filters)


def depth_of(layer: Layer) -> float:
    return min(max((1 - layer.parallax[0]) / _PARALLAX, -1), 1)


def _with(
    filters: tuple[Filter, ...], idle: Filter, keyed: bool, **values: object
) -> tuple[Filter, ...]:
    """Sets the first filter of a kind, or adds one. One that does nothing at all is left out.

    A `keyed` chain loses none, since tracks name filters by their places.
    """
    at = next((i for i, step in enumerate(filters) if type(step) is type(idle)), len(filters))
    step = replace(filters[at] if at < len(filters) else idle, **values)
    needed = step != idle or (keyed and at < len(filters))
    return (*filters[:at], *([step] if needed else []), *filters[at + 1 :])


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change what passes under the pointer."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class DepthSlider(QWidget):
    """Sets the selected layers' parallax, blur and haze from one depth.

    Call `refresh` when the selection or its values change.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._gesture: Gesture | None = None
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # the wheel must not give it
        self.slider.setRange(-_STEPS, _STEPS)
        self.slider.setAccessibleName("Depth")
        self.slider.setMinimumWidth(90)
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.slider.setTickInterval(_STEPS)
        self.setToolTip(theme.plain_tip("Sets parallax, blur and haze, which all stay editable."))
        labels = note("Depth: near "), note(" far")
        for label in labels:
            label.setWordWrap(False)
        labels[1].setContentsMargins(0, 0, 6, 0)
        hbox(labels[0], self.slider, labels[1], on=self)
        self.slider.sliderPressed.connect(self._begin)
        self.slider.valueChanged.connect(self._apply)
        self.slider.sliderReleased.connect(self._end)

    def refresh(self) -> None:
        document = self._editor.document
        layers = document.selection.layers
        self.setVisible(bool(layers))
        if layers and not self.slider.isSliderDown():
            self.slider.blockSignals(True)
            self.slider.setValue(round(depth_of(document.world.authored_layer(layers[0])) * _STEPS))
            self.slider.blockSignals(False)

    def _begin(self) -> None:
        self._gesture = self._editor.document.begin("Set depth")

    def _apply(self, value: int) -> None:
        document = self._editor.document
        if document.selection.layers and (self._gesture is None or self._gesture.open):
            target, merge = document.target, None if self._gesture else (document.target, "depth")
            document.update(
                target, (), lambda layer: at_depth(layer, value / _STEPS), "Set depth", merge
            )

    def _end(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.commit()
        self.refresh()
