"""What a Tiled map keeps, beyond what any baking does."""

from assets.exporters.baking.claims import FLIPBOOK
from assets.exporters.ledger import APPROXIMATED, DROPPED, KEPT, SCENE, Ledger, claim

_OF_A_TILESET = (
    *("firstId", "name", "image", "tileSize", "margin", "spacing", "columns", "offset"),
    *("tiles.id", "tiles.image", "tiles.frames*", "tiles.properties"),
)
_OF_A_SPRITE = "name position rotation scale sprite.image sprite.anchor sprite.size"

TILE_MAP = claim(
    KEPT,
    "name position alpha tint tileMap tileMap.tileSize tileMap.orientation tileMap.stagger* "
    "tileMap.hexSide tileMap.renderOrder tileMap.chunks* tileMap.tilesets "
    + " ".join(f"tileMap.tilesets.{name}" for name in _OF_A_TILESET),
)
SPRITE = claim(KEPT, _OF_A_SPRITE)
PLAYING_SPRITE = claim(KEPT, f"{_OF_A_SPRITE} {FLIPBOOK}")
CARRIER = claim(KEPT, "name position")
HIDDEN_BLEND = claim(DROPPED, "*", "its blend mode cannot be baked on a hidden layer")
REPEAT = claim(APPROXIMATED, "repeat", "its picture spans the stage, and starts at its corner")


def claim_map(ledger: Ledger) -> None:
    ledger.add(SCENE, claim(DROPPED, "camera*", "a map has no camera"))
    ledger.add("layer", claim(KEPT, "locked"), claim(APPROXIMATED, "space", "it has parallax 0"))
    ledger.add(
        "entity",
        claim(APPROXIMATED, "marker*", "on a hidden object layer, to stay out of the picture"),
        claim(APPROXIMATED, "components.* script*", "as JSON text in properties"),
    )
