"""The sliders of the post that shows, and the settings of the look that does."""

from typing import Annotated, Any

from PySide6.QtWidgets import QWidget

from editor.commands.checks import EditError
from editor.context import Editor
from editor.panels.post_presets.looks import Looks
from editor.target import SCENE, EditTarget
from editor.widgets import vbox
from editor.widgets.controls import box_of
from editor.widgets.field import FieldEdit, Path
from editor.widgets.form import BoundForm
from render.post import PRESET_VALUES
from render.scene import Data, Look, Post, about, between


class Timing(Data, frozen=True):
    """Declares a look's blend time, in seconds, so that a form can be built for it."""

    blend_time: Annotated[
        float,
        between(0.1, 60),
        about("How long the preview of a change takes.", "s", soft=(0.1, 5)),
    ] = 1.0


class PostForm(BoundForm):
    """Edits the post settings shown. A value that is not overridden shows the preset's, dimmed."""

    def __init__(self, editor: Editor) -> None:
        self._looks: Looks = editor.service(Looks)
        super().__init__(editor, Post, skip=("preset",), inherited=self._of_preset)

    def follow(self) -> None:
        self.bind(SCENE, (*self._looks.path, "post"))

    def read(self) -> None:
        self.show_value(self._looks.post)

    def write(self, target: EditTarget, path: Path, edit: FieldEdit) -> None:
        if self.document.get(target, self.path) is None:
            # A look that had the scene's post starts from a copy of it.
            self.document.set(target, self.path, self.applied(edit))
        else:
            super().write(target, path, edit)

    def _of_preset(self, path: Path) -> Any:
        return getattr(PRESET_VALUES[self._looks.post.preset], str(path[0]))


class LookForm(BoundForm):
    """Edits the settings of the active look."""

    def __init__(self, editor: Editor) -> None:
        self._looks: Looks = editor.service(Looks)
        fields = "name", "ambient", "fog", "light_map", "filters"
        super().__init__(editor, Look, only=fields)

    def follow(self) -> None:
        self.bind(SCENE if self._looks.path else None, self._looks.path)

    def write(self, target: EditTarget, path: Path, edit: FieldEdit) -> None:
        others = set(self._looks.names) - {self._looks.edited}
        if edit.path == ("name",) and edit.value in others:
            raise EditError(f'there is a look "{edit.value}" already')
        super().write(target, path, edit)


class WeightForm(BoundForm):
    """A slider for one look's weight, under the look's name."""

    def __init__(self, editor: Editor, index: int) -> None:
        super().__init__(editor, Look, only=("weight",))
        self._index = index

    def follow(self) -> None:
        self.bind(SCENE, ("looks", self._index))
        self.rows["weight"].label.setText(self.value.name)

    def write(self, target: EditTarget, path: Path, edit: FieldEdit) -> None:
        self.editor.service(Looks).show(None)  # a chosen look hides the weights
        super().write(target, path, edit)


class LookMixer(QWidget):
    """The weights of all looks."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.forms: list[WeightForm] = []
        self._editor = editor
        vbox(on=self, gap=0)

    def follow(self) -> None:
        count = len(self._editor.service(Looks).names)
        while len(self.forms) < count:
            self.forms.append(WeightForm(self._editor, len(self.forms)))
            box_of(self).addWidget(self.forms[-1])
        for index, form in enumerate(self.forms):
            form.setVisible(index < count)
            if index < count:
                form.follow()
            else:
                form.bind(None)
