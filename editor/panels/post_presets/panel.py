"""The post panel: the look that shows, the gallery, and the sliders."""

from functools import cached_property, partial
from typing import TypeVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu

from editor.context import Editor
from editor.panel import Panel
from editor.panels.post_presets.forms import LookForm, LookMixer, PostForm, Timing
from editor.panels.post_presets.gallery import Gallery, PresetChoice
from editor.panels.post_presets.looks import SCENE_LABEL, Looks
from editor.panels.post_presets.own_presets import UserPresets
from editor.panels.post_presets.thumbnails import PresetThumbnails
from editor.widgets import hbox, icon_button, vbox
from editor.widgets.controls import ComboBox, menu_button, pop_up, scroll_column
from editor.widgets.form import Form
from editor.widgets.lazy import LazyWidget
from editor.widgets.section import Section
from editor.widgets.spec import words
from render.ecs import ChangeKind, Changes
from render.scene import PRESETS, Post

F = TypeVar("F", PostForm, LookForm)
_BUILT_IN = [PresetChoice(words(preset), Post(preset)) for preset in PRESETS]


class PostPanel(Panel):
    """The dock for looks and post-processing: a gallery of presets, and their sliders."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.looks: Looks = editor.service(Looks)
        self.own = UserPresets(editor, self)
        self.gallery = Gallery(PresetThumbnails(editor, self))
        self._forms: list[PostForm | LookForm] = []
        self.chooser = ComboBox("Look")
        self.chooser.setToolTip("The look that shows, and that this panel edits")
        self.compare = icon_button("mdi6.compare", "Before and after", self.looks.toggle_comparison)
        self.compare.setCheckable(True)
        self.play = icon_button(
            "mdi6.play-outline", "Preview the last change as a blend", self._blend
        )
        self.add_look = icon_button(
            "mdi6.plus", "Add a look, such as dusk or night", self.looks.add
        )
        self.look_section = Section(
            "Look", LazyWidget(lambda: self.look_form), "mdi6.theme-light-dark"
        )
        self.mixer = LookMixer(editor)
        self.mix_section = Section(
            "Mix",
            self.mixer,
            "mdi6.sun-clock-outline",
            "How much of each look the scene shows. Record these to go from day to night.",
        )
        adjust = Section("Adjust", LazyWidget(lambda: self.post_form), "mdi6.tune-variant")
        self.reset = icon_button("mdi6.restore", "Reset all to the preset", self._reset)
        adjust.add_button(icon_button("mdi6.content-save-outline", "Save as a preset…", self._save))
        adjust.add_button(self.reset)
        preview = Section("Preview", LazyWidget(lambda: self.timing), "mdi6.play-outline")
        sections = self.look_section, adjust, preview
        gallery = vbox(self.gallery, margin=3)
        scroll = scroll_column(vbox(self.mix_section, gallery, *sections, 1, gap=0))
        scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        more = menu_button("mdi6.dots-vertical", "More", self.menu)
        bar = hbox(self.chooser, self.add_look, self.compare, self.play, more, margin=3)
        vbox(bar, scroll, on=self, gap=0)

        self.chooser.activated.connect(lambda index: self.looks.show(self.chooser.itemData(index)))
        self.gallery.hovered.connect(self._hover)
        self.gallery.chosen.connect(lambda c: self.looks.set_post(c.post, f"Pick {c.title}"))
        self.gallery.menu_requested.connect(self._open_card_menu)
        self.own.changed.connect(self.on_document)
        self.looks.changed.connect(self._refresh)
        editor.viewport.view_changed.connect(self._show_comparing)

    @cached_property
    def post_form(self) -> PostForm:
        return self._following(PostForm(self.editor))

    @cached_property
    def look_form(self) -> LookForm:
        return self._following(LookForm(self.editor))

    @cached_property
    def timing(self) -> Form:
        form = Form(self.editor, Timing)
        form.show_value(Timing())
        form.changed.connect(lambda edit: form.show_value(form.applied(edit)))
        return form

    def on_document(self) -> None:
        self.gallery.set_choices([*_BUILT_IN, *self.own.choices()])
        self._refresh()

    def on_changes(self, changes: Changes) -> None:
        if changes.everything or changes.keys(ChangeKind.SETTINGS) & {"post", "looks", "animation"}:
            self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.looks.end_preview()

    def menu(self) -> QMenu:
        menu, looks = QMenu(self), self.looks
        others = [name for name in (None, *looks.names) if name != looks.name]
        comparing = menu.addMenu("Compare With")
        comparing.setEnabled(bool(others))
        for name in others:
            title = (name or SCENE_LABEL).replace("&", "&&")
            comparing.addAction(title, partial(looks.compare_with, name))
        default = menu.addAction("Make This Look the Default", looks.toggle_default)
        default.setCheckable(True)
        default.setEnabled(looks.edited is not None)
        default.setChecked(looks.edited is not None and looks.edited == looks.default)
        for title, run in (
            ("Copy the Scene's Filters to This Look", looks.take_filters),
            ("Apply This Look to the Scene", looks.adopt),
            ("Delete This Look", looks.delete),
        ):
            menu.addAction(title, run).setEnabled(looks.edited is not None)
        menu.addSeparator()
        menu.addAction("Save as a Preset…", self._save)
        menu.addAction("Import Presets…", self.own.import_files)
        current = next((c.choice.title for c in self.gallery.cards if c.current), "Post")
        menu.addAction(
            "Export as a Preset…", partial(self.own.export, PresetChoice(current, looks.post))
        )
        if self.own.deleted:
            menu.addAction("Restore the Deleted Preset", self.own.restore)
        return menu

    def card_menu(self, choice: PresetChoice) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Export…", partial(self.own.export, choice))
        menu.addAction("Delete", partial(self.own.delete, choice)).setEnabled(bool(choice.file))
        return menu

    def _following(self, form: F) -> F:
        self._forms.append(form)
        form.follow()
        return form

    def _refresh(self) -> None:
        looks = self.looks
        if not self.gallery.cards:
            return
        names = [None, *looks.names]
        if names != [self.chooser.itemData(index) for index in range(self.chooser.count())]:
            self.chooser.clear()
            for name in names:
                self.chooser.addItem(SCENE_LABEL if name is None else f"Look: {name}", name)
        self.chooser.setItemText(0, SCENE_LABEL + f" ({looks.default})" * bool(looks.default))
        self.chooser.setCurrentIndex(names.index(looks.name))
        self.gallery.mark(looks.post)
        self.reset.setEnabled(looks.post != Post(looks.post.preset))
        for form in self._forms:
            form.follow()
        self.look_section.setVisible(looks.edited is not None)
        self.mixer.follow()
        self.mix_section.setVisible(bool(looks.names))

    def _show_comparing(self) -> None:
        self.compare.setChecked(self.looks.comparing)

    def _hover(self, choice: PresetChoice | None) -> None:
        if self.looks.blending:
            return
        if choice is None:
            self.looks.end_preview()
        else:
            self.looks.preview(choice.post)

    def _open_card_menu(self, choice: PresetChoice, place: QPoint) -> None:
        pop_up(self.card_menu(choice), place)

    def _blend(self) -> None:
        self.looks.blend(self.timing.value.blend_time)

    def _reset(self) -> None:
        self.looks.set_post(Post(self.looks.post.preset), "Reset post")

    def _save(self) -> None:
        self.own.save(self.looks.post)
