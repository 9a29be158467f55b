"""What baking does with each kind of setting, whatever the format."""

import numpy as np

from assets.exporters.baking.frozen_world import FrozenWorld
from assets.exporters.baking.units import DRAWN
from assets.exporters.report import (
    APPROXIMATED,
    BAKED,
    CONTROL_RULES,
    DROPPED,
    KEPT,
    SCENE,
    ExportReport,
    rule,
)
from render.ecs import Rows

PICTURE = " ".join(f"{name}*" for name in (*DRAWN, "shader", "clip", "mask", "filters"))
PLACEMENT = "position rotation scale skew alpha tint blend"
FLIPBOOK = " ".join(f"sprite.flipbook{x}" for x in ("", ".frames", ".durations", ".fps", ".loop"))
IN_PICTURES = "into pictures"
STILL = "it stands still, as at time 0"
_FROZEN_FILTERS = rule(
    APPROXIMATED,
    "filters*.water* filters*.lightShafts*",
    "it stands still, and sees only the picture that it is baked into",
)


def add_scene_rules(frozen: FrozenWorld, report: ExportReport) -> None:
    world = frozen.world
    place = "scene's own" if frozen.camera.position else "home"
    light = f"as it falls at the {place} camera and time 0"
    report.add(
        SCENE,
        rule(KEPT, "stage.size properties"),
        rule(BAKED, "stage.background stage.sampling stage.mipmaps filters*", IN_PICTURES),
        rule(BAKED, "ambient* lightMap* fog*", light),
        rule(BAKED, "animation*", STILL),
        rule(DROPPED, "looks*", "one export has one look"),
    )
    report.add(
        "layer",
        rule(KEPT, "name visible parallax properties"),
        rule(BAKED, "filters* alpha tint blend offset repeat space", IN_PICTURES),
        rule(BAKED, "animation*", STILL),
        rule(BAKED, "ySort", "into the order"),
        rule(BAKED, "lighting", light),
    )
    report.add(
        "entity",
        rule(KEPT, "properties* components.* script* marker*"),
        rule(BAKED, f"animation* {FLIPBOOK} tileMap.tilesets.tiles.frames* fog* view*", STILL),
        rule(BAKED, "video*", STILL),
        rule(APPROXIMATED, "model.animation model.speed model.loop model.period", STILL),
        rule(BAKED, "order*", "into the order"),
        rule(BAKED, "light* occluder* emission*", light),
        *CONTROL_RULES,
    )
    for owner in (SCENE, "layer", "entity"):
        report.add(owner, _FROZEN_FILTERS)
    shaders = world.store("shader")
    swaying = [row for row in shaders.rows() if shaders.evaluated[row].kind == "sway"]
    report.add_entities(world.ids[swaying], rule(APPROXIMATED, "shader*", STILL))
    hidden = np.flatnonzero(world.alive & ~world.placement().shown)
    unseen = rule(DROPPED, f"visible light* occluder* {PICTURE}", "it is hidden")
    report.add_entities(frozen.ids(hidden), unseen)
    add_baked_rules(
        frozen, report, np.union1d(world.store("light").rows(), world.store("occluder").rows())
    )
    add_baked_rules(frozen, report, np.flatnonzero(frozen.masks))


def add_baked_rules(frozen: FrozenWorld, report: ExportReport, rows: Rows) -> None:
    report.add_entities(frozen.ids(rows), rule(BAKED, PICTURE, IN_PICTURES))
    placement = rule(BAKED, f"name {PLACEMENT}", IN_PICTURES)
    report.add_entities(frozen.ids(frozen.with_ancestors(rows)), placement)
