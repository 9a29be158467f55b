"""Which sections a target has, and how each is made."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, get_args

from PySide6.QtWidgets import QWidget

from editor.context import Editor
from editor.document import Document
from editor.edits.tracks import following_items
from editor.panels.filter_graph.catalog import title_of
from editor.panels.filter_graph.depth import DepthSlider
from editor.panels.filter_graph.settings import DictForm
from editor.panels.inspector import components
from editor.panels.inspector.endless import RepeatCheckBoxes
from editor.panels.inspector.forms import EntityForm, JsonComponentForm
from editor.panels.inspector.prefab import OverrideList
from editor.target import SCENE
from editor.widgets import icon_button, vbox
from editor.widgets.controls import menu_button
from editor.widgets.field import Path
from editor.widgets.folds import FormFolds
from editor.widgets.form import BoundForm
from editor.widgets.icons import FILTER_ICON, LAYER_ICON, component_icon
from editor.widgets.lazy import LazyWidget
from editor.widgets.section import Section
from editor.widgets.spec import fields_of, words
from render.filters import PLUGIN_FILTERS
from render.scene import COMPONENTS, Filter, Layer, PluginFilter, Settings

MAX_FILTERS = 8
_SETTINGS = {
    "stage": "monitor", "camera": "video-outline", "ambient": "weather-night",
    "light_map": "lightbulb-group-outline",
}  # fmt: skip


class SectionKey(NamedTuple):
    """Identifies one section of the inspector. A section is built once for each key, and reused."""

    target: str
    part: str
    """own, setting, prefab, component, filter or rest."""
    name: Any = ""
    kind: Any = None


@dataclass
class BoundSection:
    """A section's widget, with the function that refreshes it from the document."""

    section: Section
    show: Callable[[], object]
    """Reads the current target."""


def keys_for(document: Document) -> list[SectionKey]:
    kind = document.target.kind
    keys = [SectionKey(kind, "own")] * (kind != "scene")
    if kind == "scene":
        keys += [SectionKey(kind, "setting", name) for name in _SETTINGS]
    elif kind == "entities":
        keys += [component_key(document, name) for name in components.holders(document)]
        world, rows = document.world, document.selection.rows
        if any(key.name == "instance" for key in keys) or (world.part_level[rows] > 0).any():
            keys.insert(
                1 + [key.name for key in keys[1:2]].count("instance"),
                SectionKey(kind, "prefab", "Overrides"),
            )
    chains = {tuple(map(_filter_kind, chain)) for chain in _chains(document)}
    if len(chains) == 1:
        filters = chains.pop()[:MAX_FILTERS]
        keys += [SectionKey(kind, "filter", index, each) for index, each in enumerate(filters)]
    return keys + [SectionKey(kind, "rest", "More")] * (kind == "scene")


def component_key(document: Document, name: str) -> SectionKey:
    plugin_kind = None if name in COMPONENTS else components.editable_kind(document, name)
    return SectionKey("entities", "component", name, plugin_kind)


def _filter_kind(step: Filter) -> type:
    """For a loaded plugin's filter, the struct of its settings."""
    if isinstance(step, PluginFilter) and step.name in PLUGIN_FILTERS:
        return PLUGIN_FILTERS[step.name].settings
    return type(step)


def _chains(document: Document) -> list[Any]:
    store = document.world.stores.get("filters")
    if document.selection and (store is None or not store.present[document.selection.rows].all()):
        return []
    return document.get_all(document.target, "filters")


def make(editor: Editor, key: SectionKey) -> BoundSection:
    makers = {"own": _own, "setting": _setting, "component": _component, "filter": _filter}
    part = (makers | {"prefab": _overrides}).get(key.part, _rest)(editor, key)
    folds: FormFolds = editor.service(FormFolds)
    folds.follow(part.section.header, f"{key.target}/{part.section.header.title}")
    return part


def _overrides(editor: Editor, key: SectionKey) -> BoundSection:
    overrides, text = OverrideList(editor), "How the instance differs from its prefab."
    return BoundSection(Section(key.name, overrides, "mdi6.cube", text), overrides.refresh)


def _part(form: BoundForm, path: Path, title: str, icon: str, help: str = "") -> BoundSection:
    section = Section(title, form, icon, help)
    return BoundSection(section, lambda: form.bind(form.document.target, path))


def _own(editor: Editor, key: SectionKey) -> BoundSection:
    if key.target == "entities":
        return _part(EntityForm(editor), (), "Entity", "mdi6.axis-arrow")
    form, ticks, depth = BoundForm(editor, Layer), RepeatCheckBoxes(editor), DepthSlider(editor)
    form.insert_after("offset", vbox(depth, ticks))

    def show() -> None:
        form.bind(editor.document.target)
        ticks.refresh()
        depth.refresh()

    return BoundSection(Section("Layer", form, LAYER_ICON), show)


def _setting(editor: Editor, key: SectionKey) -> BoundSection:
    def stage_centre(path: Path) -> Any:
        width, height = editor.document.world.authored_settings.stage.size
        return (width / 2, height / 2) if path in (("position",), ("parallax_origin",)) else None

    spec = fields_of(Settings)[key.name]
    form = BoundForm(editor, type(spec.default), inherited=stage_centre)
    return _part(form, (key.name,), spec.label, f"mdi6.{_SETTINGS[key.name]}", spec.help)


def _rest(editor: Editor, key: SectionKey) -> BoundSection:
    """All that no other section shows, so that a newly declared setting is never out of reach."""
    forms: list[BoundForm] = []

    def show() -> None:
        for form in forms:
            form.bind(SCENE)

    def build() -> BoundForm:
        forms.append(BoundForm(editor, Settings, skip=_SETTINGS))
        show()
        return forms[0]

    return BoundSection(Section(key.name, LazyWidget(build), "mdi6.tune"), show)


def _component(editor: Editor, key: SectionKey) -> BoundSection:
    name, icon = key.name, component_icon(key.name)
    if kind := COMPONENTS.get(name, key.kind):
        inherited = partial(components.sprite_inherited, editor)
        form = BoundForm(editor, kind, inherited=inherited if name == "sprite" else lambda _: None)
        part = _part(form, (name,), words(name), icon, components.help_of(kind))
    else:
        foreign = JsonComponentForm(editor, name)
        part = BoundSection(Section(name, foreign, icon), foreign.refresh)
    if name == "animation":
        part.section.add_button(_opener(editor, "timeline", "Edit the keys in the timeline"))
    menu = partial(components.menu_for, part.section, editor, name)
    part.section.add_button(menu_button("mdi6.dots-horizontal", f"{words(name)} options", menu))
    return part


def _filter(editor: Editor, key: SectionKey) -> BoundSection:
    index, title = key.name, words(key.kind.__name__)

    def remove() -> None:
        document, target = editor.document, editor.document.target
        count = max(map(len, document.get_all(target, "filters")))
        kept = [at for at in range(count) if at != index]
        with (
            document.transaction(f"Remove {title.lower()}"),
            following_items(document, target, [("filters",)], kept),
        ):
            document.update(target, "filters", lambda old: (*old[:index], *old[index + 1 :]))

    forms: dict[Path, BoundForm]
    if key.kind in get_args(Filter):
        forms = {(): BoundForm(editor, key.kind)}
    else:
        forms = {
            ("settings",): DictForm(editor, key.kind),
            (): BoundForm(editor, PluginFilter, skip=("name", "settings")),
        }
    body = vbox(*forms.values()) if len(forms) > 1 else forms[()]
    section = Section(title, body, FILTER_ICON, components.help_of(key.kind))

    def show() -> None:
        for path, form in forms.items():
            form.bind(editor.document.target, ("filters", index, *path))
        section.set_title(title_of(forms[()].value))

    section.add_button(_opener(editor, "filter_graph", "Open the filter graph"))
    section.add_button(icon_button("mdi6.close", f"Remove {title.lower()}", remove))
    return BoundSection(section, show)


def _opener(editor: Editor, panel_id: str, name: str) -> QWidget:
    return icon_button("mdi6.open-in-new", name, partial(editor.show_panel, panel_id))
