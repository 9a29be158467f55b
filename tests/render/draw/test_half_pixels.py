"""Nearest sampling shows each texel as often as the next, wherever the art lies."""

import numpy as np
import pytest

from render.scene import Mesh, Shader, Sprite
from tests.render.draw.pipes.staging import extent, speckled, staged

ART = speckled(11, 9)
CORNERS = (0, 0), (1, 0), (0, 1), (1, 0), (1, 1), (0, 1)
KINDS = {
    "sprite": {"sprite": Sprite("art")},
    "shaded": {"sprite": Sprite("art"), "shader": Shader("custom")},
    "mesh": {
        "mesh": Mesh(
            tuple((11 * u - 5.5, 9 * v - 4.5) for u, v in CORNERS), uvs=CORNERS, image="art"
        )
    },
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("scale", "turns"),
    [((1, 1), 0), ((-1, 1), 0), ((1, -1), 0), ((3, 3), 0), ((1, 1), 1), ((-5, 5), 2)],
)
def test_art_of_odd_size_is_a_copy_of_itself(open_engine, kind, scale, turns):
    expected = ART[:: np.sign(scale[1]), :: np.sign(scale[0])]
    expected = np.rot90(expected.repeat(abs(scale[0]), 0).repeat(abs(scale[0]), 1), -turns)
    entity = {"scale": scale, "rotation": 90 * turns}
    engine = open_engine(staged(sampling="nearest", entity=entity, **KINDS[kind]), {"art": ART})
    for off in (0, 1 / 256, -1 / 256, 1 / 128, -1 / 128, 0.01, -0.02, 0.3):
        engine.world.set_authored(engine.world.row("it"), "position", (32 + off, 32 + off))
        picture = engine.capture()
        x0, y0, x1, y1 = extent(picture)
        assert np.array_equal(picture[y0:y1, x0:x1], expected), off
