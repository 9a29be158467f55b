"""Adding a sun, and giving the selection relief or emission in one step."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from app.actions.add import add_light
from app.actions.arrange import selection_has, toggle_component
from app.actions.edit import has_entities
from editor.actions import Action
from editor.context import Editor
from editor.target import EditTarget
from render.scene import Light, TileMap
from render.scene.lighting import Emission
from render.scene.sprites import AUTO

SUN = Light(kind="sun", color="#fff1d6", intensity=0.7, elevation=35, shadow_softness=6)
_SUN_ROTATION = 50.0
_MAPPED = ("sprite", "mesh", "tileMap")
_toggle_emission = partial(toggle_component, "emission", Emission(), ("Stop shining", "Shine"))


def _add_sun(editor: Editor) -> None:
    with editor.document.transaction("Add Sun"):
        sun = add_light(editor, SUN, "Sun")
        editor.document.set(EditTarget.entities(sun), "rotation", _SUN_ROTATION)


def _mapped(editor: Editor, name: str) -> Any:
    """The selected rows that have this component."""
    store = editor.document.world.stores.get(name)
    return store.among(editor.document.selection.rows) if store else ()


def _takes_relief(editor: Editor) -> bool:
    return any(len(_mapped(editor, name)) for name in _MAPPED)


def _has_relief(editor: Editor) -> bool:
    stores = editor.document.world.stores
    return _takes_relief(editor) and all(
        all(each.normal_map for each in getattr(art, "tilesets", [art]))
        for name in _MAPPED
        if name in stores
        for art in stores[name].evaluated[_mapped(editor, name)]
    )


def _with_relief(wanted: bool, art: Any) -> Any:
    if isinstance(art, TileMap):
        return replace(art, tilesets=tuple(_with_relief(wanted, each) for each in art.tilesets))
    return replace(art, normal_map=(art.normal_map or AUTO) if wanted else None)


def _toggle_relief(editor: Editor) -> None:
    document, wanted = editor.document, not _has_relief(editor)
    with document.transaction("Add relief" if wanted else "Remove relief"):
        for name in _MAPPED:
            if len(rows := _mapped(editor, name)):
                target = EditTarget.entities(document.world.ids[rows].tolist())
                document.update(target, name, partial(_with_relief, wanted))


ACTIONS = [
    Action("add.sun", "Sun or Moon", _add_sun, "Add", icon="mdi6.white-balance-sunny",
           section="main", help="Add a light that shines everywhere from one direction."),
    Action("arrange.relief", "Has Relief", _toggle_relief, "Arrange", icon="mdi6.texture-box",
           enabled=_takes_relief, checked=_has_relief,
           help="Lights model the selection, by a normal map made from its art."),
    Action("arrange.emission", "Shines", _toggle_emission, "Arrange", icon="mdi6.flare",
           enabled=has_entities, checked=partial(selection_has, "emission"),
           help="Darkness does not dim the selection."),
]  # fmt: skip
