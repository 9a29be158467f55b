"""What a Tiled map keeps, beyond what any baking does."""

from assets.exporters.baking.rules import FLIPBOOK
from assets.exporters.report import APPROXIMATED, DROPPED, KEPT, SCENE, ExportReport, rule

_OF_A_TILESET = (
    *("firstId", "name", "image", "tileSize", "margin", "spacing", "columns", "offset"),
    *("tiles.id", "tiles.image", "tiles.frames*", "tiles.properties"),
    *("tiles.shapes*", "tiles.size", "properties", "isometricGrid", "embedded"),
)
_OF_A_SPRITE = "name position rotation scale sprite.image sprite.anchor sprite.size"

TILE_MAP = rule(
    KEPT,
    "name position alpha tint tileMap tileMap.tileSize tileMap.orientation tileMap.stagger* "
    "tileMap.hexSide tileMap.renderOrder tileMap.chunks* tileMap.tilesets "
    + " ".join(f"tileMap.tilesets.{name}" for name in _OF_A_TILESET),
)
SPRITE = rule(KEPT, _OF_A_SPRITE)
PLAYING_SPRITE = rule(KEPT, f"{_OF_A_SPRITE} {FLIPBOOK}")
IMAGE = rule(KEPT, "name position alpha tint sprite.image sprite.anchor")
IMAGE_LAYER = rule(KEPT, "repeat offset alpha tint")
TILED_LAYER = rule(KEPT, "type")
TEXT = rule(KEPT, "name position rotation text*")
GAME_DATA = rule(KEPT, "name position rotation")
HIDDEN_MARKER = rule(
    APPROXIMATED, "marker*", "on a hidden object layer, to stay out of the picture"
)
HIDDEN_BLEND = rule(DROPPED, "*", "its blend mode cannot be baked on a hidden layer")
REPEAT = rule(APPROXIMATED, "repeat", "its picture spans the stage, and starts at its corner")


def add_map_rules(report: ExportReport) -> None:
    report.add(SCENE, rule(DROPPED, "camera*", "a map has no camera"))
    report.add(SCENE, rule(KEPT, "stage.parallaxOrigin"))
    report.add("layer", rule(KEPT, "locked"), rule(APPROXIMATED, "space", "it has parallax 0"))
    report.add(
        "entity",
        rule(APPROXIMATED, "components.* script*", "as JSON text in properties"),
    )
