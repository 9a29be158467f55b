"""What any layered document becomes. OpenRaster, the simplest to write, stands for all."""

import numpy as np
import pytest
from msgspec.structs import replace

from assets import AssetLibrary, rebased, used_paths
from assets.importers import import_file
from assets.layered import loading
from assets.layered.blending import FORMULAS
from assets.readers import read_image
from render.scene import AssetError
from tests.assets.layered.writers import BLUE, GREEN, RED, difference, openraster, solid
from tests.render.draw import test_blending

WHITE = solid((255, 255, 255, 255))
PAPER = '<layer name="paper" src="paper"/>'


@pytest.mark.parametrize("mode", sorted(FORMULAS.keys() & test_blending.FORMULAS.keys()))
def test_flattening_blends_by_the_formulas(mode):
    s, d = (test_blending.swatches(seed, [255])[..., :3] / 255 for seed in (1, 2))
    assert np.allclose(FORMULAS[mode](s, d), test_blending.FORMULAS[mode](s, d), atol=2e-3)


def test_layers_keep_their_settings_and_are_cropped(saved, shown, tmp_path):
    stack = (
        '<stack name="Near trees" visibility="hidden"><layer name="oak" src="dot"/></stack>'
        '<layer name="shade" src="dot" x="1" opacity="0.5" composite-op="svg:multiply"/>' + PAPER
    )
    dot = np.pad(solid(RED, 2, 1), ((3, 4), (2, 4), (0, 0)))
    imported, picture = shown(saved("a.ora", openraster(stack, paper=WHITE, dot=dot)))
    _, shade, trees = imported.scene.layers
    assert (shade.name, shade.alpha, shade.blend) == ("shade", 0.5, "multiply")
    assert (trees.id, trees.visible, trees.entities[0].name) == ("layer-Near-trees", False, "oak")
    assert AssetLibrary(tmp_path).image(shade.entities[0].components["sprite"].image).shape[0] == 1
    expected = WHITE.copy()
    expected[3, 3:5] = 227, 127, 127, 255
    assert difference(picture, expected).max() <= 1


@pytest.mark.parametrize(
    ("group", "top", "expected"),
    [
        ('opacity="0.5"', "", (128, 227, 128, 255)),  # faded as one, so red does not show
        ('composite-op="svg:difference"', "", (255, 55, 255, 255)),
        ("", 'composite-op="svg:dst-out"', (255, 255, 255, 255)),  # it spares the paper
        ('isolation="auto"', 'composite-op="svg:dst-out"', (0, 0, 0, 0)),
    ],
)
def test_groups_are_drawn_apart_unless_they_pass_through(saved, shown, group, top, expected):
    stack = f'<stack {group}><layer src="top" {top}/><layer src="red"/></stack>{PAPER}'
    file = saved("a.ora", openraster(stack, paper=WHITE, red=solid(RED), top=solid(GREEN)))
    imported, picture = shown(file)
    assert len(imported.scene.layers[1].entities) == 2
    assert max(difference(each, expected).max() for each in (picture, read_image(file))) <= 1.5


@pytest.mark.parametrize("opacity", [1, 0.5])
def test_paint_clipped_to_a_soft_base_does_not_make_it_denser(saved, shown, opacity):
    base = solid(RED)
    base[..., 3] = np.arange(8) * 36
    clipped = '<layer src="top" composite-op="svg:src-atop"/><layer src="base"/>'
    stack = f'<stack opacity="{opacity}">{clipped}</stack>'
    _, picture = shown(saved("a.ora", openraster(stack, base=base, top=solid(GREEN))))
    expected = np.dstack([solid(GREEN)[..., :3], base[..., 3] * opacity])
    assert difference(picture, expected).max() <= 1.5


def test_an_adjustment_reaches_paint_that_is_covered(saved, shown, draw, tmp_path):
    merged = solid((55, 255, 255, 255))
    merged[:4, :4] = 255, 55, 255, 255
    stack = '<filter name="Invert"/><layer name="near" src="near"/><layer name="far" src="far"/>'
    pictures = {"far": solid(RED), "near": solid(GREEN, 4, 4), "merged": merged}
    imported, picture = shown(saved("a.ora", openraster(stack, **pictures)))
    assert difference(picture, merged).max() <= 2
    assert "Invert" in imported.report[0]
    far, _ = imported.scene.layers
    alone = draw(replace(imported.scene, layers=(far,)), AssetLibrary(tmp_path))
    assert difference(alone, (55, 255, 255, 255)).max() <= 2


def test_a_layer_that_we_cannot_draw_is_baked_at_its_own_depth(saved, shown):
    merged = WHITE.copy()
    merged[2:6, 2:6], merged[:3, :3] = BLUE, GREEN
    stack = f'<layer name="front" src="front"/><text name="words"/>{PAPER}'
    pictures = {"paper": WHITE, "front": solid(GREEN, 3, 3), "merged": merged}
    imported, picture = shown(saved("a.ora", openraster(stack, **pictures)))
    assert [layer.name for layer in imported.scene.layers] == ["paper", "words", "front"]
    assert difference(picture, merged).max() <= 1


def test_what_no_layer_can_hold_leaves_the_merged_picture(saved, shown):
    merged = np.pad(solid(RED, 4, 4), ((0, 4), (0, 4), (0, 0)))
    stack = '<layer src="cut" composite-op="svg:dst-in"/><layer src="red"/>'
    pictures = {"red": solid(RED), "cut": solid(BLUE, 4, 4), "merged": merged}
    assert difference(shown(saved("a.ora", openraster(stack, **pictures)))[1], merged).max() == 0


def test_a_repainted_layer_reloads_in_its_place_and_keeps_its_id(saved, open_engine, tmp_path):
    file = saved("a.ora", openraster('<layer name="dot" src="a"/>', a=solid(RED, 2, 2)))
    scene, library = import_file(file, tmp_path).scene, AssetLibrary(tmp_path)
    engine = open_engine(scene, library)
    assert tuple(engine.capture()[1, 1]) == RED
    stack = f'<layer name="dot" src="b" x="5" y="4"/>{PAPER}'
    saved("a.ora", openraster(stack, b=solid(BLUE, 3, 1), paper=WHITE))
    library.refresh()
    assert np.argwhere((engine.capture() == BLUE).all(axis=2)).tolist() == [[4, 5], [4, 6], [4, 7]]
    assert import_file(file, tmp_path).scene.layers[1] == scene.layers[0]


def test_parts_follow_their_file(saved, tmp_path):
    scene = import_file(saved("take #2.ORA", openraster(PAPER, paper=WHITE)), tmp_path).scene
    assert used_paths(scene) == {"take #2.ORA"}
    moved = rebased(scene, tmp_path, tmp_path / "scenes")
    assert moved.layers[0].entities[0].components["sprite"].image == "../take #2.ORA#paper"
    with pytest.raises(AssetError, match=r'take #2\.ORA: it has no layer or slice "papre".*paper'):
        AssetLibrary(tmp_path).image("take #2.ORA#papre")


def test_a_file_is_unpacked_once_and_tells_its_progress(saved, draw, tmp_path, monkeypatch):
    file, steps = saved("a.ora", openraster(PAPER * 3, paper=WHITE)), []
    scene = import_file(file, tmp_path, progress=lambda *step: steps.append(step)).scene
    assert steps == [(0, 4), (1, 4), (2, 4), (3, 4)]
    monkeypatch.setattr(loading, "outline", None)
    assert (draw(scene, AssetLibrary(tmp_path), transparent=True) == 255).all()
