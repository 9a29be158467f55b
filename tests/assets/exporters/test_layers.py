"""The manifest, read as docs/export.md describes it."""

import json

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from assets.exporters import export_folder
from assets.exporters.baking import baker
from assets.exporters.baking.packing import PAGE
from assets.readers import read_sheet
from render import scene as s
from tests.assets.exporters.peers import pixels_of, psnr
from tests.assets.exporters.scenes import (
    DISC,
    TILESET,
    box,
    layer,
    lit,
    moving,
    scene,
    thing,
    tile_map,
)

LIVE = s.Plan(segments=(s.SegmentDefinition("CONTINUOUS"),))


@pytest.fixture
def export(project):
    def export(scene):
        main = project.export(scene, "layers")
        return json.loads(main.read_bytes()), main.parent

    return export


def stacked(manifest, folder):
    picture = Image.new("RGBA", manifest["stage"]["size"], manifest["stage"]["background"])
    for each in manifest["layers"]:
        for image in each["images"]:
            sheet = Image.new("RGBA", picture.size)
            place = np.add(image["position"], each["offset"]).astype(int).tolist()
            sheet.paste(Image.open(folder / image["image"]), place)
            picture.alpha_composite(sheet)
    return np.asarray(picture)


def test_a_static_run_is_one_picture_with_its_filters_and_light(project, export):
    lamp = thing("lamp", 64, 48, {"light": s.Light(80, "#ffa060", 0.6)})
    still = scene(
        layer("far", thing("a", -30, 20), thing("b", 30, 30), parallax=(0.5, 1), offset=(4, 2)),
        layer("mid", thing("c", 60, 40, DISC | {"occluder": s.Occluder()}), filters=(s.Blur(),)),
        layer("near", thing("d", 90, 30), lamp),
        ambient=s.Ambient(0.6),
        filters=(s.ColorMatrix(preset="grayscale"),),
    )
    manifest, folder = export(still)
    found = [(x["sourceLayers"], x["parallax"], len(x["images"])) for x in manifest["layers"]]
    assert found[1:] == [(["far"], [0.5, 1], 1), (["mid", "near"], [1, 1], 1)]
    assert manifest["layers"][1]["images"][0]["position"][0] < -40
    assert psnr(stacked(manifest, folder), project.render(still)) > 45
    assert "home camera and time 0" in project.report


def test_a_scene_filter_that_would_make_every_picture_opaque_is_reported(project, export):
    opaque = s.ColorMatrix(matrix=(*s.ColorMatrix().matrix[:15], 0, 0, 0, 0, 255))
    plain = scene(layer("a", thing("a", 30, 30)), layer("b", thing("b", 90, 30), parallax=(2, 2)))
    manifest, folder = export(replace(plain, filters=(opaque,)))
    assert psnr(stacked(manifest, folder), project.render(plain)) > 45
    assert project.report.startswith("Dropped: The color matrix filter of the scene (they are off")


def test_live_sprites_stay_data_and_share_their_art(project, export):
    sprites = [thing(f"e{n}", 10 * n, 9, rotation=n) for n in range(1, 4)]
    manifest, folder = export(scene(layer("actors", *sprites), plan=LIVE))
    (only,) = manifest["layers"]
    assert [(x["entity"], x["frames"]) for x in only["sprites"]] == [
        (f"e{n}", [{"frame": "disc", "matrix": [1, 0, 0, 1, -12, -12]}]) for n in range(1, 4)
    ]
    assert manifest["entities"]["e2"] == {"layer": "actors", "position": [20, 9], "rotation": 2}
    x, y, width, height = read_sheet(folder / "atlas.json").frames["disc"].region
    packed = pixels_of(folder / "atlas.png")[y : y + height, x : x + width]
    assert np.array_equal(packed, pixels_of(project.folder / "disc.png"))


def test_frames_fill_several_pages_without_overlap(export):
    drift = {"animation": moving("position", (0, 0), (9, 9))}
    sizes = [(900, 700 + n) for n in range(5)] + [(PAGE + 9, 4), (3, 3)]
    boxes = [thing(f"{n}", 0, 0, box(*size, f"#0{n}0000") | drift) for n, size in enumerate(sizes)]
    manifest, folder = export(scene(layer("a", *boxes)))
    found = {}
    for file in manifest["atlases"]:
        for name, frame in read_sheet(folder / file).frames.items():
            x, y, width, height = frame.region
            pixels = pixels_of(frame.image)[y : y + height, x : x + width]
            found[name] = set(pixels[pixels[..., 3] == 255][:, 0].tolist())
    assert len(manifest["atlases"]) == 3 and found == {f"{n}": {n} for n in range(7)}


def test_eased_keys_become_lines_that_stay_close(export):
    glide = {"animation": moving("position.0", 0, 100, "easeIn")}
    manifest, _ = export(scene(layer("a", thing("e", 0, 7, DISC | glide))))
    times, x, y = np.transpose(manifest["entities"]["e"]["animation"]["tracks"]["position"])
    moments = np.linspace(0, 2, 99)
    assert np.abs(np.interp(moments, times, x) - 25 * moments**2).max() < 0.1 and set(y) == {7}


def test_markers_have_their_place_in_the_layer_and_their_properties(export):
    door = {"marker": s.Marker("rect", "door", (8, 4)), "game.lock": {"keys": 2}}
    door["properties"] = s.Properties((s.Property("to", value="cellar"),))
    house = thing(
        "house", 50, 20, {}, rotation=90, scale=(2, 2), children=(thing("d", 5, 0, door),)
    )
    manifest, _ = export(scene(layer("a", house, properties=(s.Property("floor", "int", 2),))))
    assert manifest["markers"] == [
        {
            "id": "d", "name": "", "layer": "a", "position": [50, 30], "rotation": 90, "skew": 0,
            "scale": [2, 2], "kind": "rect", "type": "door", "size": [8, 4], "anchor": [0.5, 0.5],
            "points": [], "properties": [{"name": "to", "type": "string", "value": "cellar"}],
        }
    ]  # fmt: skip
    assert manifest["entities"]["d"]["components"] == {"game.lock": {"keys": 2}}
    assert manifest["sourceLayers"][0]["properties"][0]["value"] == 2


def test_a_long_layer_is_cut_up_and_whole(project, export):
    manifest, folder = export(scene(layer("a", thing("road", 0, 9, box(1e5, 4, "#ffffff")))))
    alphas = [pixels_of(folder / x["image"])[..., 3] for x in manifest["layers"][0]["images"]]
    assert max(alpha.shape[1] for alpha in alphas) == 4096
    assert sum(np.count_nonzero(alpha == 255) for alpha in alphas) == 1e5 * 4
    assert "too large" not in project.report


def test_an_endless_layer_ends_at_the_limit_and_is_reported(project, export, monkeypatch):
    monkeypatch.setattr(baker, "MAX_PIXELS", 501 * 501)
    manifest, _ = export(scene(layer("a", thing("sky", 0, 0, box(1e6, 1e6, "#ffffff")))))
    assert manifest["layers"][0]["bounds"] == [64 - 250, 48 - 250, 501, 501]
    assert "over 250 px" in project.report


def test_an_export_takes_the_chosen_look(project):
    job = project.job(replace(lit(), looks=(s.Look("black", s.Ambient(1)),), layers=(), fog=None))
    job.look = "black"
    main = export_folder(job, "layers", project.root / "out")
    assert json.loads(main.read_bytes())["stage"]["background"] == "#000000"


def test_light_is_baked_as_the_scenes_own_camera_sees_it(project, export):
    beacon = thing("beacon", 230, 20, {"light": s.Light(15, mode="glow", punch=True)})
    lamp = thing("lamp", 204, 40, {"light": s.Light(50, layers="all")})
    far = scene(
        layer("sky", thing("sky", 150, 48, box(400, 96, "#8090c0")), parallax=(0.3, 1)),
        layer("play", thing("post", 204, 60, box(6, 30, "#ffffff")), lamp, beacon),
        camera=s.Camera((204, 48)),
        ambient=s.Ambient(0.9),
    )
    manifest, folder = export(far)
    for each in manifest["layers"]:
        each["offset"][0] -= round(140 * each["parallax"][0]) * (each["space"] == "world")
    punch = manifest["layers"].pop()
    plain = replace(far, layers=(far.layers[0], layer("play", *far.layers[1].entities[:2])))
    assert psnr(stacked(manifest, folder), project.render(plain)) > 45
    assert np.allclose(punch["bounds"], (215, 5, 30, 30), atol=2)


def test_lights_occluders_and_tiles_arrive_as_data(project, export):
    icy = s.Tile(
        0, shapes=(s.TileShape(size=(8, 2)),), properties=(s.Property("ice", "bool", True),)
    )
    ground = tile_map(2, tilesets=(replace(TILESET, tiles=(icy,)),))
    lamp = thing("lamp", 5, 6, {"light": s.Light(70, "#ff0000"), "occluder": s.Occluder((4, 2))})
    manifest, folder = export(scene(layer("a", thing("ground", 16, 0, {"tileMap": ground}), lamp)))
    (light,), (occluder,), (placed,) = (manifest[k] for k in ("lights", "occluders", "tileMaps"))
    assert light["matrix"] == [1, 0, 0, 1, 5, 6] and light["light"]["layers"] == ["a"]
    assert (light["light"]["radius"], light["light"]["color"]) == (70, [1, 0, 0])
    assert occluder["occluder"]["outlines"] == [[[-2, -1], [2, -1], [2, 1], [-2, 1]]]
    tiles = placed["tileMap"]
    first = tiles["tiles"][tiles["cells"][0]]
    assert (tiles["x"], tiles["y"]) == ([0, 8, 0, 8], [0, 0, 8, 8])
    assert first["properties"] == {"ice": True}
    assert first["shapes"][0]["points"] == [[0, 0], [8, 0], [8, 2], [0, 2]]
    (x, y, _, _), page = first["frames"][0]["region"], first["frames"][0]["picture"]
    art = pixels_of(folder / manifest["pictures"][page])[y : y + 8, x : x + 8]
    assert np.array_equal(art, pixels_of(project.folder / "tiles.png")[:8, :8])


def test_the_cube_grades_as_the_post_does(project, export):
    plain = scene(
        layer("a", thing("wall", 64, 48, {"sprite": s.Sprite("tiles.png", size=(128, 96))}))
    )
    post = s.Post(saturation=0.5, contrast=1.2, tint=(1.2, 1, 0.7), tint_amount=1, exposure=0.3)
    graded = replace(plain, post=replace(post, tone_map="filmic"))
    manifest, folder = export(graded)
    by_cube = replace(plain, filters=(s.Lut(file=str(folder / manifest["grade"])),))
    assert manifest["post"]["tintAmount"] == 1
    assert psnr(project.render(by_cube), project.render(graded, post=True)) > 45
    assert export(plain)[0]["grade"] is None


def test_the_report_puts_what_shows_first_and_leaves_out_locks(project, export):
    lake = layer("lake", thing("e", 9, 9, locked=True), name="Lake", filters=(s.Water(),), type="x")
    export(scene(lake))
    first, second, *baked = project.report.splitlines()
    assert first.startswith('Approximated: The water filter of layer "Lake" (it stands still')
    assert second.startswith('Dropped: The type of layer "Lake"')
    assert all(line.startswith("Baked") for line in baked) and "lock" not in project.report
