"""The manifest, read as docs/export.md describes it."""

import json

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from assets.exporters import export_folder
from assets.exporters.baking import baker
from assets.exporters.layers.atlas import PAGE
from assets.readers import read_sheet
from render import scene as s
from tests.assets.exporters.peers import pixels_of, psnr
from tests.assets.exporters.scenes import DISC, box, layer, lit, moving, scene, thing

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
    assert "Dropped (they are off, or need the whole frame): filters.colorMatrix" in project.report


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
            "id": "d", "name": "", "layer": "a", "position": [50, 30], "rotation": 90,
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
