"""What a user calls the thing that a setting belongs to."""

import re

_TOPICS = {
    **dict.fromkeys(("position", "rotation", "scale", "skew", "offset"), "placement"),
    **dict.fromkeys(("sprite", "shape", "mesh"), "picture"),
    **dict.fromkeys(("camera.dolly", "camera.focus", "camera.aperture"), "dolly and focus"),
    "alpha": "opacity",
    "animation": "keyframes",
    "bitmapText": "text",
    "blend": "blend mode",
    "components": "game's data",
    "lightMap": "light settings",
    "lightMap.bounce": "bounced light",
    "occluder": "shadow",
    "plan": "segment plan",
    "post": "post look",
    "sprite.flipbook": "flipbook",
    "stage.background": "background",
    "stage.parallaxOrigin": "parallax origin",
    "stage.scaleMode": "scale mode",
    "tileMap": "tiles",
    "tileMap.tilesets.tiles.frames": "animated tiles",
    "tileMap.tilesets.tiles.shapes": "collision shapes",
    "visible": "picture",
    "ySort": "sorting by y",
}
_UNSEEN = ("name", "type", "source", "sourceLayer", "properties", "components", "marker", "plan")


def topic_of(path: str) -> str:
    """From a path in the file's spelling: `filters.dropShadow.angle` is the drop shadow filter."""
    parts = path.split(".")
    if parts[0] == "filters" and len(parts) > 1:
        return f"{_in_words(parts[1])} filter"
    starts = (".".join(parts[:count]) for count in range(len(parts), 0, -1))
    return next((_TOPICS[start] for start in starts if start in _TOPICS), _in_words(parts[0]))


def is_seen(path: str) -> bool:
    """Whether it bears on the picture."""
    return path.partition(".")[0] not in _UNSEEN


def _in_words(name: str) -> str:
    return re.sub(r"[A-Z]", lambda capital: f" {capital[0].lower()}", name)
