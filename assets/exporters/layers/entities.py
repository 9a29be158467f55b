"""The manifest's entities and markers."""

import math
from typing import Any

import numpy as np

from assets.exporters.baking import Baker
from assets.exporters.entities import MOVING, resting_values
from assets.exporters.layers.manifest import EntityRecord, MarkerRecord, listed
from assets.exporters.layers.motion import motion_of
from assets.exporters.records import in_full
from assets.exporters.report import DROPPED, KEPT, rule
from render.collector import collector_paused
from render.ecs import NO_PARENT, Rows, World
from render.ecs.columns import FIELDS
from render.ecs.rows import union


@collector_paused()
def entities_of(baker: Baker, drawn: Rows, emitters: dict[int, Any]) -> dict[str, EntityRecord]:
    """The entities that have sprites or game data, and their ancestors, by id."""
    world = baker.world
    sounding = world.store("sound").rows()
    sounding = sounding[world.placement().shown[sounding]]
    baker.report.add("entity", rule(KEPT, "sound*"))
    hidden = np.setdiff1d(world.store("sound").rows(), sounding)
    baker.report.add_entities(baker.ids(hidden), rule(DROPPED, "sound*", "it is hidden"))
    rows = baker.with_ancestors(union([drawn, sounding, baker.rows_with_game_data()]))
    baker.report.add_entities(baker.ids(rows), rule(KEPT, " ".join(("name", *MOVING))))
    entities, resting = {}, resting_values(world)
    for row in rows.tolist():
        at_rest = {name: column[row] for name, column in resting.items()}
        motion = None
        if animation := world.component(row, "animation"):
            motion, support = motion_of(animation, baker.roots[row], at_rest)
            baker.report.add(("entity", world.ids[row]), support)
        parent, components = world.tree.parent[row], baker.game_components(row)
        if row in emitters:
            components["particles"] = in_full(emitters[row])
        entities[world.ids[row]] = EntityRecord(
            name=world.evaluated["name"][row],
            layer=world.tree.layer_of(row) or "",
            parent=None if parent == NO_PARENT else world.ids[parent],
            animation=motion,
            properties=_properties(world, row),
            components=components,
            **{name: value for name, value in at_rest.items() if value != FIELDS[name].default},
        )
    return entities


def markers_of(world: World) -> list[MarkerRecord]:
    places = []
    for layer in world.layers:
        for row in world.store("marker").among(world.tree.order(layer.id)).tolist():
            matrix = world.matrix(row)
            across, down = matrix.stretch
            place = MarkerRecord(
                id=world.ids[row],
                name=world.evaluated["name"][row],
                layer=layer.id,
                position=(round(matrix.tx, 6), round(matrix.ty, 6)),
                rotation=round(math.degrees(math.atan2(matrix.b, matrix.a)), 6),
                scale=(round(across, 6), round(math.copysign(down, matrix.determinant), 6)),
                skew=round(matrix.skew, 6),
                properties=_properties(world, row),
                **in_full(world.component(row, "marker")),
            )
            places.append(place)
    return places


def _properties(world: World, row: int) -> list[dict[str, Any]]:
    properties = world.component(row, "properties")
    return listed(properties.items) if properties else []
