"""The work of an export follows what is different in a scene, and not how many there are."""

import re

import numpy as np
import pytest

from assets.exporters import job
from assets.exporters.baking import BakeRequest, baking
from assets.exporters.godot.textures import Textures
from assets.exporters.live import compile_scene
from assets.exporters.live.rasters import Rasteriser
from assets.exporters.live.tracks import keys_of
from render import scene as s
from render.pipeline import Renderer
from tests.assets.exporters.scenes import DISC, layer, moving, scene, thing


def counted(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


def lit_crowd():
    """Three heaps of four, so that four captures can hold them all."""
    parts = DISC | {"animation": moving("rotation", 10, 90), "occluder": s.Occluder((4, 4))}
    discs = (thing(str(n), 20 + n % 3 * 42, 40 + n * 0.7, parts) for n in range(12))
    lamp = thing("lamp", 50, 10, {"light": s.Light(120)})
    return scene(layer("main", lamp, *discs), ambient=s.Ambient(0.7))


@pytest.mark.parametrize("target", ["layers", "tiled", "pixi", "godot"])
def test_a_scene_is_searched_for_paths_once(project, monkeypatch, target):
    walks = counted(monkeypatch, job, "path_uses")
    project.export(scene(layer("main", thing("a"))), target)
    assert len(walks) == 1


def test_equal_sprites_are_compiled_once_for_each_blend_and_scale(project, monkeypatch):
    made = counted(monkeypatch, Rasteriser, "frames")
    odd = thing("added", blend="add"), thing("small", scale=(0.25, 0.25))
    crowd = scene(layer("main", *(thing(str(n), n) for n in range(30)), *odd))
    nodes = compile_scene(project.job(crowd)).scene.layers[0].nodes
    assert len(made) == 3
    found = [(art.blend, art.frames[0].region[2]) for node in nodes for art in node.art]
    assert found == [("alpha", 24)] * 30 + [("add", 24), ("alpha", 6)]


def test_equal_sprites_get_their_godot_values_once_for_each_lighting(project, monkeypatch):
    made = counted(monkeypatch, Textures, "picture")
    layers = (
        layer(name, *(thing(f"{name} {n}", n) for n in range(20)), lighting=name)
        for name in ("full", "none")
    )
    text = project.export(scene(*layers), "godot").read_text()
    assert len(made) == 2
    for name, mask in ("full", "[1-9]"), ("none", "0"):
        sprite = (
            rf'type="Sprite2D" parent="{name}"\]\n(?:.+\n)*texture = (?:.+\n)*light_mask = {mask}'
        )
        assert len(re.findall(sprite, text)) == 20


def test_lit_sprites_share_captures(project, monkeypatch):
    captures = counted(monkeypatch, Renderer, "capture")
    project.export(lit_crowd(), "layers")
    assert len(captures) == 4 + 1  # and the background


def test_sprites_that_share_a_capture_look_as_they_do_alone(project):
    with baking(project.job(lit_crowd())) as baker:
        (main,), units = baker.layers, baker.units["main"]
        together = baker.bake_each(main, units)
        assert len(together) == 12
        for unit in (each for each in units if each.plain):
            (alone,), (shared,) = baker.bake(BakeRequest([main], [unit])), together[unit.row]
            assert shared.rect == alone.rect
            assert np.abs(shared.pixels.astype(int) - alone.pixels).max() <= 1


def test_a_track_keeps_its_corners_and_nothing_else():
    times, corners = np.arange(101) / 100, [[0, 0], [0.2, 50], [0.3, 50], [0.9, -20], [1, 7]]
    values = np.interp(times, *np.transpose(corners))
    assert keys_of("rotation", times, values[:, None]) == corners
