"""How a long form is cut into groups that fold."""

from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase

from editor.widgets.relevance import is_conditional
from editor.widgets.spec import REQUIRED, FieldSpec, words
from render.scene import EntityData, Layer, Light, Particles, Post, Shape, Sprite, Text, TileMap

TOP, REST = "", "More"
"""The rows above all groups, and the group of those that belong nowhere else."""
LONGEST_FLAT = 10
OPEN_AT_FIRST = frozenset({"Motion", "Size and colour", "Shadows"})
_GROUPS: dict[type, dict[str, str]] = {
    EntityData: {TOP: "name position rotation scale alpha tint blend"},
    Layer: {TOP: "name parallax offset alpha tint blend lighting"},
    Sprite: {
        TOP: "image frame anchor size fill slices",
        "Frames": "region grid flipbook",
        "Lighting": "normal_map relief",
    },
    Shape: {TOP: "kind size corner_radius angles fill stroke points path closed"},
    Text: {
        TOP: "text font font_size color bold italic align",
        "Outline": "outline*",
        "Layout": "width overrun line_spacing anchor",
    },
    Light: {
        TOP: "kind color intensity radius layers falloff inner mode punch cone* flicker",
        "Shadows": "shadow* occluders",
        "Relief": "height elevation",
        "Area": "area samples core",
    },
    Particles: {
        TOP: "image max_particles lifespan* area*",
        "Motion": "angle* speed* gravity",
        "Size and colour": "*_size* *_color* *_alpha* stretch blend",
        "Over life": "*_over_life",
        "Swirl and spin": "radial* tangential* *_rotation*",
        "Timing": "duration prewarm seed carry period",
    },
    Post: {TOP: "*"},  # its panel folds it as a whole
    TileMap: {TOP: "tile_size tilesets orientation stagger_* hex_side"},
}
"""Patterns of field names, in the order of their rows."""


def grouped(kind: type, specs: Sequence[FieldSpec]) -> dict[str, list[FieldSpec]]:
    """By title, from `TOP` to `REST`.

    A field goes where its `group` hint says, or else the table. A struct that is not in the table
    keeps its first few at the top. Of the others, those that share a first word are a group.
    """
    table = _GROUPS.get(kind, {})
    groups: dict[str, list[FieldSpec]] = {title: [] for title in (TOP, *table)}
    left = [spec for spec in specs if "group" not in spec.hints]
    for title, patterns in table.items():
        for pattern in patterns.split():
            groups[title] += [spec for spec in left if fnmatchcase(spec.name, pattern)]
            left = [spec for spec in left if spec not in groups[title]]
    for spec in specs:
        if "group" in spec.hints:
            groups.setdefault(spec.hints["group"], []).append(spec)
    is_short = not table and sum(not is_conditional(kind, s.name) for s in specs) <= LONGEST_FLAT
    families = Counter(_first_word(spec) for spec in left if not spec.name.endswith("_variance"))
    for spec in left:
        if (
            is_short
            or spec.default is REQUIRED
            or (not table and len(groups[TOP]) < LONGEST_FLAT - 2)
        ):
            title = TOP
        else:
            title = words(_first_word(spec)) if families[_first_word(spec)] > 1 else REST
        groups.setdefault(title, []).append(spec)
    return {title: groups[title] for title in sorted(groups, key=REST.__eq__) if groups[title]}


def _first_word(spec: FieldSpec) -> str:
    return spec.name.partition("_")[0]
