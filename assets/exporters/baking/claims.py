"""What baking does with each kind of setting, whatever the format."""

import numpy as np

from assets.exporters.baking.still_world import StillWorld
from assets.exporters.baking.units import DRAWN
from assets.exporters.ledger import BAKED, DROPPED, KEPT, SCENE, Ledger, claim
from render.ecs import Rows

PICTURE = " ".join(f"{name}*" for name in (*DRAWN, "shader", "clip", "mask", "filters"))
PLACEMENT = "position rotation scale alpha tint blend"
FLIPBOOK = " ".join(f"sprite.flipbook{x}" for x in ("", ".frames", ".durations", ".fps", ".loop"))
IN_PICTURES = "into pictures"
AS_AT_HOME = "as it falls at the home camera and time 0"
STILL = "it stands still, as at time 0"
_EDITOR_ONLY = "it only matters to Multiplane's editor and caches"


def claim_scene(still: StillWorld, ledger: Ledger) -> None:
    world = still.world
    ledger.add(
        SCENE,
        claim(KEPT, "stage.size properties"),
        claim(BAKED, "stage.background stage.sampling stage.mipmaps filters*", IN_PICTURES),
        claim(BAKED, "ambient* lightMap* fog*", AS_AT_HOME),
        claim(DROPPED, "post*", "the post look belongs to the whole frame; apply it in the engine"),
        claim(BAKED, "animation*", STILL),
        claim(DROPPED, "looks*", "one export has one look"),
    )
    ledger.add(
        "layer",
        claim(KEPT, "name visible parallax properties"),
        claim(BAKED, "filters* alpha tint blend offset repeat space", IN_PICTURES),
        claim(BAKED, "animation*", STILL),
        claim(BAKED, "ySort", "into the order"),
        claim(BAKED, "lighting", AS_AT_HOME),
    )
    ledger.add(
        "entity",
        claim(KEPT, "properties* components.* script* marker*"),
        claim(BAKED, f"animation* {FLIPBOOK} tileMap.tilesets.tiles.frames* fog* view*", STILL),
        claim(BAKED, "order*", "into the order"),
        claim(BAKED, "light* occluder*", AS_AT_HOME),
        claim(DROPPED, "locked renderGroup*", _EDITOR_ONLY),
    )
    hidden = np.flatnonzero(world.alive & ~world.placement().shown)
    unseen = claim(DROPPED, f"visible light* occluder* {PICTURE}", "it is hidden")
    ledger.add_entities(still.ids(hidden), unseen)
    claim_baked(
        still, ledger, np.union1d(world.store("light").rows(), world.store("occluder").rows())
    )
    claim_baked(still, ledger, np.flatnonzero(still.masks))


def claim_baked(still: StillWorld, ledger: Ledger, rows: Rows) -> None:
    ledger.add_entities(still.ids(rows), claim(BAKED, PICTURE, IN_PICTURES))
    placement = claim(BAKED, f"name {PLACEMENT}", IN_PICTURES)
    ledger.add_entities(still.ids(still.lineage(rows)), placement)
