"""The compiled scene as data: nodes, tracks, pictures, lights and the report."""

import math

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from assets.exporters.live import compile_scene, model
from assets.exporters.live.glsl import for_godot, godot_functions
from render import scene as s
from render.lighting.lights import flicker_phase
from tests.assets.exporters.live_scenes import SCENES, WALL
from tests.assets.exporters.peers import psnr
from tests.assets.exporters.pixi_scenes import keyed
from tests.assets.exporters.reference_player import value_of
from tests.assets.exporters.scenes import DISC, example, layer, moving, scene, thing, tile_map


def compiled_nodes(project, made):
    compiled = compile_scene(job := project.job(made))
    project.report = "\n".join(job.report)
    return compiled, {n.id: n for each in compiled.scene.layers for n in model.walk(each.nodes)}


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_is_plain_json_and_the_same_each_time(project, name):
    first, second = (compile_scene(project.job(SCENES[name]())) for _ in range(2))
    written = msgspec.json.encode(first.scene)
    assert written == msgspec.json.encode(second.scene)
    assert len(msgspec.json.decode(written, type=model.LiveScene).pictures) == len(first.pixels)
    for shader in first.scene.shaders:
        assert ("vec2 place(" if shader.kind == "emitter" else "vec4 shade(") in for_godot(shader)


def test_tracks_need_no_easing_and_no_way_back(project):
    there_and_back = moving("position.0", 0, 100, "easeIn", "pingpong")
    stepping = DISC | {"animation": moving("alpha", 0.2, 1, "step", "once")}
    growing = {"light": s.Light(), "animation": moving("light.radius", 10, 50)}
    things = (
        thing("a", 0, 7, DISC | {"animation": there_and_back}),
        thing("b", 0, 0, stepping),
        thing("c", 0, 0, growing),
    )
    _, nodes = compiled_nodes(project, scene(layer("main", *things)))
    for time, x in ((1, 25), (3, 25), (3.6, 4), (41.5, 56.25)):
        assert value_of(nodes["a"].tracks["position"], time) == pytest.approx((x, 7), abs=0.05)
    assert [value_of(nodes["b"].tracks["alpha"], t)[0] for t in (1.999, 2, 9)] == [0.2, 1, 1]
    assert nodes["c"].light.tracks == {"radius": model.Track(keys=[[0, 10], [2, 50]], loop=0)}


@pytest.mark.parametrize("kind, form, middle", [("rect", "rect", 0), ("roundedRect", None, 8)])
def test_keys_on_a_shape_become_a_flipbook(project, kind, form, middle):
    fading = {"shape": s.Shape(kind, size=(8, 8), fill="#000000")}
    fading["animation"] = moving("shape.fill", "#000000", "#ff0000")
    compiled, nodes = compiled_nodes(project, scene(layer("main", thing("a", 0, 0, fading))))
    frame = next(each for each in nodes["a"].art[0].frames if each.until > 0.5)
    assert compiled.cut(frame)[middle, middle].tolist() == pytest.approx([64, 0, 0, 255], abs=3)
    assert nodes["a"].art[0].form == form


def test_the_flickers_waves_add_up_to_its_formula(project):
    lamp = thing("lamp", 0, 0, {"light": s.Light(flicker=s.Flicker(0.4, 5))})
    waves = compiled_nodes(project, scene(layer("main", lamp)))[1]["lamp"].light.flicker
    time, phase = 3.3, flicker_phase("lamp")
    wave = math.sin(5 * time + phase) * math.sin(0.37 * 5 * time + 1.7 + phase)
    found = sum(height * math.cos(rate * time + start) for height, rate, start in waves)
    assert found == pytest.approx(1 - 0.4 * (0.5 + 0.5 * wave))


def test_a_tile_maps_outline_is_one_loop_across_its_chunks(project):
    walls = thing("walls", 0, 0, {"tileMap": tile_map(6, -3), "occluder": s.Occluder()})
    occluder = compiled_nodes(project, scene(layer("main", walls)))[1]["walls"].occluder
    (outline,) = occluder.outlines
    first = outline.index((-24, -24))
    assert outline[first:] + outline[:first] == [(-24, -24), (24, -24), (24, 24), (-24, 24)]


def test_still_filters_are_baked_unlit_and_moving_ones_stay_passes(project):
    blur, walk = (s.Blur((4, 4)),), DISC | {"animation": moving("position", (0, 0), (9, 9))}
    still = layer("still", thing("wall", 64, 48, WALL), thing("disc", 30, 30), filters=blur)
    busy = layer("busy", thing("walker", 0, 0, walk), filters=blur)
    chest = DISC | {"properties": s.Properties((s.Property("gold", "int", 7),))}
    kept = layer("kept", thing("chest", 0, 0, chest), filters=blur)
    compiled, nodes = compiled_nodes(project, scene(still, busy, kept, ambient=s.Ambient(0.9)))
    assert [bool(each.filters) for each in compiled.scene.layers] == [False, True, True]
    assert nodes["chest"].art and nodes["chest"].properties == {"gold": 7}
    assert not nodes["disc"].art
    (frame,) = nodes["still/picture"].art[0].frames
    x, y = (-round(each) for each in frame.matrix[4:])
    shown = np.asarray(Image.fromarray(compiled.cut(frame)).crop((x, y, x + 128, y + 96)))
    assert psnr(shown, project.render(scene(still))) > 50


def test_a_still_group_is_one_sprite_in_its_nodes_space(project):
    cut = DISC | {"clip": s.Clip((-8, -8, 30, 12)), "mask": s.Mask("stencil")}
    group = thing("group", 4, 6, cut, filters=(s.Blur((2, 2)),), children=(thing("part", 12, 0),))
    things = thing("holder", 30, 20, {}, children=(group,)), thing("stencil", 40, 24)
    made = scene(layer("main", *things, offset=(7, 3)))
    compiled, nodes = compiled_nodes(project, made)
    assert nodes["group"].group is None and not nodes["part"].art
    (frame,) = nodes["group"].art[0].frames
    shown = Image.new("RGBA", (128, 96))
    shown.paste(
        Image.fromarray(compiled.cut(frame)), (41 + int(frame.matrix[4]), 29 + int(frame.matrix[5]))
    )
    assert np.array_equal(np.asarray(shown)[..., 3], project.render(made, transparent=True)[..., 3])


def test_z_index_and_depth_are_worked_into_the_order(project):
    cape = thing("cape", 3, 0, DISC | {"order": s.Order(depth=-1)})
    front = thing("front", 0, 0, DISC | {"order": s.Order(2)})
    made = scene(layer("main", front, thing("tree"), thing("hero", 9, 0, children=(cape,))))
    top = compiled_nodes(project, made)[0].scene.layers[0].nodes
    top.sort(key=lambda node: (node.depth, node.z_index))
    drawn = [node.id for node in model.walk(top) if node.art]
    assert drawn == ["cape@-1", "tree", "hero", "front"] and top[0].position == (9, 0)
    assert [(node.depth, node.z_index) for node in top] == [(-1, 0), (0, 0), (0, 0), (0, 2)]


def test_hidden_art_stays_out_and_the_report_says_what_does_not_arrive(project):
    vertex = "in vec2 aVertexPosition; void main() { gl_Position = vec4(aVertexPosition, 0, 1); }"
    custom = s.Custom(vertex=vertex, fragment="out vec4 color; void main() { color = vec4(1); }")
    secret = thing("secret", visible=False, locked=True, name="Treasure")
    made = scene(replace(layer("main", secret), name="Cave", filters=(custom,)))
    compiled, nodes = compiled_nodes(project, made)
    assert not compiled.pixels and not nodes["secret"].visible
    assert project.report.splitlines() == [
        'Dropped: A shader of the layer "Cave" is left out, as it cannot be translated: '
        "a vertex shader of its own.",
        'Dropped: "Treasure" is hidden, so it has no picture.',
    ]


def test_godot_gets_no_global_and_no_hidden_conversion():
    source = (
        "float sum = 1; void add(int n) { sum += n; } vec2 f() { add(2); return vec2(sum, 3); }"
    )
    assert " ".join(godot_functions(source, ["f"]).split()) == (
        "void mp_add(int n_, inout float mp_sum) { mp_sum += float(n_); } "
        "vec2 f() { float mp_sum = 1.0; mp_add(2, mp_sum); return vec2(mp_sum, 3.0); }"
    )


def test_a_models_animation_becomes_a_flipbook(project):
    compiled, nodes = compiled_nodes(project, example("playable", project.folder))
    _shadow, sprite = next(node for node in nodes.values() if node.name == "Windmill").art
    poses = {compiled.cut(frame).tobytes() for frame in sprite.frames}
    assert len(poses) > 8 and not sprite.once and "Windmill" not in project.report


def test_keys_that_stand_still_are_in_the_report(project):
    keyed_parts = {
        "tileMap.tileSize": tile_map(),
        "video.start": s.Video("clip.mov"),
        "sound.start": s.Sound("beep.wav"),
        "light.samples": s.Light(),
    }
    things = (
        thing(path, 0, 0, {path.partition(".")[0]: part, "animation": moving(path, 2, 4)})
        for path, part in keyed_parts.items()
    )
    compiled_nodes(project, scene(layer("main", *things)))
    assert all(f'"{path}" ignores its keys.' in project.report for path in keyed_parts)


def test_keys_on_light_shadow_clip_and_stage_arrive_whole(project):
    compile_scene(job := project.job(keyed()))
    assert not job.report
