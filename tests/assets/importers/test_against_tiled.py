"""Random maps, drawn by us and by tmxrasterizer."""

import os
from random import Random

import numpy as np
import pytest

from assets import AssetLibrary
from render.draw.pipes.fonts import installed
from render.gpu import gui_application
from render.scene.tiles import FLIP_DIAGONAL, FLIP_X, FLIP_Y
from tests.assets.importers.tiled_itself import agreement, pixels, rasterized

SEEDS = range(int(os.environ.get("MULTIPLANE_FUZZ_RUNS", 120)) // 30)
ALIGNMENTS = ["unspecified", "topleft", "top", "right", "center", "bottomright"]


def random_map(orientation, random):
    pick = random.choice

    def gid():
        flags = FLIP_X, FLIP_Y, FLIP_DIAGONAL * (orientation != "hexagonal")
        return random.randint(1, 6) | sum(flag for flag in flags if random.random() < 0.4)

    def offset():
        return f'<tileoffset x="{random.randint(-3, 3)}" y="{random.randint(-3, 3)}"/>'

    cells = ",".join(str(gid() * (random.random() < 0.7)) for _ in range(7 * 5))
    objects = "".join(
        f'<object id="{number}" gid="{gid()}" x="{random.randrange(8, 48, 4)}" '
        f'y="{random.randrange(8, 40, 4)}" width="{pick([8, 16])}" height="{pick([16, 32])}" '
        f'rotation="{pick([0, 0, 90, -180])}"/>'
        for number in range(1, 5)
    )
    return f"""<map orientation="{orientation}" width="7" height="5" tilewidth="{pick([8, 16])}"
      tileheight="8" staggeraxis="{pick("xy")}" staggerindex="{pick(["odd", "even"])}"
      hexsidelength="4" renderorder="{pick(["right", "left"])}-{pick(["up", "down"])}">
     <tileset firstgid="1" tilewidth="8" tileheight="8" margin="1" spacing="2"
      objectalignment="{pick(ALIGNMENTS)}">{offset()}<image source="set.png"/></tileset>
     <tileset firstgid="5" tilewidth="8" tileheight="16" margin="2"
      objectalignment="{pick(ALIGNMENTS)}">{offset()}<image source="set.png"/></tileset>
     <group opacity="{pick([1, 0.7])}" tintcolor="{pick(["#ffffff", "#c0ff80"])}">
      <layer width="7" height="5"><data encoding="csv">{cells}</data></layer>
     </group>
     <objectgroup draworder="{pick(["index", "topdown"])}">{objects}</objectgroup>
    </map>"""


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
def test_a_random_map_looks_as_in_tiled(orientation, seed, imported, draw, tmp_path):
    scene = imported("map.tmx", random_map(orientation, Random(f"{orientation}{seed}"))).scene
    theirs = rasterized(tmp_path / "map.tmx")
    assert scene.stage.size == theirs.shape[1::-1]
    assert agreement(draw(scene, AssetLibrary(tmp_path), transparent=True), theirs) >= 0.99


@pytest.mark.parametrize("size", [(7, 4, 4), (7, 3, 9), (9, 5, 16), (9, 4, 18), (8, 5, 5)])
def test_an_isometric_map_with_odd_sides_looks_as_in_tiled(size, imported, draw, tmp_path):
    width, height, art = size
    text = f"""<map orientation="isometric" width="4" height="3" tilewidth="{width}"
      tileheight="{height}"><tileset firstgid="1" tilewidth="{width}" tileheight="{art}">
      <image source="set.png"/></tileset>
      <layer width="4" height="3"><data encoding="csv">{"1,2," * 5}2,1</data></layer></map>"""
    ours = draw(imported("map.tmx", text).scene, AssetLibrary(tmp_path), transparent=True)
    assert agreement(ours, rasterized(tmp_path / "map.tmx")) == 1


@pytest.mark.parametrize(
    ("box", "lines"), [((109.671875, 19), 1), ((109.671875, 60), 1), ((107, 19), 1), ((108, 60), 2)]
)
def test_text_that_just_fits_its_box_stays_on_one_line(box, lines, imported, draw, tmp_path):
    """Tiled measures these words as 109.671875 px, or with hinting as a whole number near that."""
    text = """<map width="16" height="8" tilewidth="8" tileheight="8"><objectgroup>
      <object width="{}" height="{}"><text fontfamily="DejaVu Sans" wrap="1">Press any key</text>
      </object></objectgroup></map>""".format(*box)
    gui_application()
    if installed("DejaVu Sans").warning:
        pytest.skip("needs the font DejaVu Sans")
    picture = draw(imported("map.tmx", text).scene, AssetLibrary(tmp_path), transparent=True)
    assert np.nonzero(picture[..., 3])[0].max() // 20 + 1 == lines


def test_an_animated_collection_tile_stretched_to_the_grid(imported, draw, tmp_path):
    """These are newer than the tmxrasterizer that Debian has, so the picture is worked out here."""
    parts = [{"id": n, "image": "set.png", "x": 4 * n, "width": 4, "height": 4} for n in range(2)]
    parts[0]["animation"] = [{"tileid": n, "duration": 100} for n in range(2)]
    tileset = {"tilewidth": 4, "tileheight": 4, "tilerendersize": "grid", "tiles": parts}
    flipped = {"gid": 1 | FLIP_X, "x": 8, "y": 8, "width": 8, "height": 8}
    layers = [{"type": "tilelayer", "data": [1, 0]}, {"type": "objectgroup", "objects": [flipped]}]
    size = {"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8}
    scene = imported("a.tmj", size | {"tilesets": [tileset], "layers": layers}).scene
    second = pixels(tmp_path / "set.png")[:4, 4:8].repeat(2, 0).repeat(2, 1)
    picture = draw(scene, AssetLibrary(tmp_path), 0.15)
    assert np.array_equal(picture, np.hstack([second, second[:, ::-1]]))
