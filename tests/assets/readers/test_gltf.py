"""Models as programs save them, damaged ones, and those that reach for other files."""

import base64
import json
import shutil

import numpy as np
import pytest

from assets import AssetLibrary, load_scene, save_scene
from assets.checking import scene_problems
from assets.exporters import Job, export_folder
from assets.files import noting_reads
from assets.readers import read_model
from render.scene import AssetError, Model
from scripts.examples.gltf import GltfWriter
from tests.render.lighting.reference import entity
from tests.render.models.samples import CORNERS, card, one_card, png, sampler, textured
from tests.render.scenes import scene

RED = [[(255, 0, 0, 255)]]
BARE = {"attributes": {"POSITION": 0}}


def edited(gltf, folder, *changes):
    """Saved as a .gltf file, with each "dotted.path" set to the value that follows it."""
    file = gltf.save(folder / "model.gltf")
    document = json.loads(file.read_text())
    for path, value in zip(changes[::2], changes[1::2], strict=True):
        *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
        place = document
        for key in keys:
            place = place[key]
        place[last] = value
    file.write_text(json.dumps(document))
    return file


def corners(file):
    primitive = read_model(file).parts[0].primitive
    return primitive.vertices["aPosition"][primitive.triangles.ravel(), :3]


def test_every_way_to_store_numbers_gives_the_same(tmp_path):
    gltf, expected = one_card(), CORNERS[[0, 1, 2, 0, 2, 3]]
    woven = gltf.view(np.hstack([np.ones((4, 1)), CORNERS], dtype="f4").tobytes())
    small = gltf.accessor(CORNERS * 32767 // 1, "int16", normalized=True)
    places = {"bufferView": gltf.view(bytes(range(4))), "componentType": 5121}
    sparse = {"count": 4, "indices": places, "values": {"bufferView": 0}}
    (tmp_path / "my data.bin").write_bytes(gltf.buffer)
    embedded = "data:application/gltf-buffer;base64," + base64.b64encode(gltf.buffer).decode()
    strided = "accessors.0.bufferView", woven, "accessors.0.byteOffset", 4
    for changes in (
        ("buffers.0.uri", embedded),
        ("meshes.0.primitives.0.attributes.POSITION", 0.0),
        ("buffers.0.uri", "./my%20data.bin"),
        (*strided, f"bufferViews.{woven}.byteStride", 16),
        ("meshes.0.primitives.0.attributes.POSITION", small),
        ("accessors.0.bufferView", None, "accessors.0.sparse", sparse),
    ):
        assert corners(edited(gltf, tmp_path, *changes)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (("asset.version", "1.0"), "not a glTF 2.0 model"),
        (("extensionsRequired", ["KHR_draco_mesh_compression"]), "needs KHR_draco_mesh_comp"),
        (("buffers.0.uri", "gone.bin"), "gone.bin: no such file"),
        (("bufferViews.0.byteLength", 10**6), "cut short"),
        (("accessors.0.count", 5), "reaches past"),
        (("accessors.0.count", 3), "vertices that are not there"),
        (("accessors.0.count", 10**10, "accessors.0.bufferView", None), "limit is 2,000,000"),
        (
            ("nodes", [{"mesh": 0}] * 71, "meshes.0.primitives", [BARE] * 71, "scenes", []),
            "limit is 5,000",
        ),
        (("nodes", [{}] * 100_001), "limit is 100,000"),
        (("nodes.0.children", [0]), "contain one another"),
        (("nodes.0.mesh", -1), r"meshes\[-1\]"),
        (("nodes.0.scale", [1, 2]), "damaged"),
        (("meshes", 7), "damaged"),
        (("meshes.0.primitives.0.mode", 1), "no triangles"),
    ],
)
def test_a_fault_is_named(tmp_path, changes, cause):
    with pytest.raises(AssetError, match=f"model.gltf: .*{cause}"):
        read_model(edited(one_card(), tmp_path, *changes))


def test_a_scene_with_a_cut_file_opens_and_says_so(qapp, tmp_path):
    file = sampler().save(tmp_path / "model.glb")
    file.write_bytes(file.read_bytes()[:-9])
    save_scene(scene(entity("it", model=Model("model.glb"))), tmp_path / "a.scene.json")
    (problem,) = scene_problems(tmp_path / "a.scene.json")
    assert problem.endswith(f'entity "it": {file}: the file is cut short')


@pytest.mark.parametrize(
    "uri",
    ["../a.png", "%2e%2e/a.png", "..\\a.png", "{root}/a.png", "file://{root}/a.png", "link.png",
     ".hidden/a.png", "https://models.invalid/a.png", "//models.invalid/a.png"],
)  # fmt: skip
def test_nothing_outside_its_folder_is_read(tmp_path, uri):
    folder, uri, read = tmp_path / "model", uri.format(root=tmp_path), []
    (folder / ".hidden").mkdir(parents=True)
    for file in (tmp_path / "a.png", folder / ".hidden/a.png"):
        file.write_bytes(png(RED))
    (folder / "link.png").symlink_to(tmp_path / "a.png")
    gltf = GltfWriter()
    card(gltf, textured(gltf, uri))
    with noting_reads(read.append):
        data = read_model(edited(gltf, folder))
        with pytest.raises(AssetError, match="own folder"):
            read_model(edited(gltf, folder, "buffers.0.uri", uri))
    assert "own folder" in data.error and not data.image_files
    assert data.parts[0].primitive.material.texture is None
    assert {file.name for file in read} == {"model.gltf", "model.bin"}


@pytest.fixture
def painted(tmp_path):
    """A .gltf file with a buffer and a texture beside it."""
    (tmp_path / "art/maps").mkdir(parents=True)
    (tmp_path / "art/maps/skin.png").write_bytes(png(RED))
    gltf = GltfWriter()
    card(gltf, textured(gltf, "maps/skin.png"))
    return gltf.save(tmp_path / "art/model.gltf")


def test_a_changed_texture_reloads_the_model(painted):
    library = AssetLibrary(painted.parent)
    library.model(painted.name)
    (painted.parent / "maps/skin.png").write_bytes(png([[(0, 9, 0, 255)] * 2]))
    library.refresh()
    texture = library.model(painted.name).parts[0].primitive.material.texture
    assert texture.pixels[0, 0].tolist() == [0, 9, 0, 255]


@pytest.mark.parametrize(("home", "path"), [(".", "art/model.gltf"), ("s", "../art/model.gltf")])
def test_a_bundle_carries_its_buffer_and_images(draw, painted, tmp_path, home, path):
    file = tmp_path / home / "a.scene.json"
    file.parent.mkdir(exist_ok=True)
    save_scene(scene(entity("it", 32, 24, model=Model(path))), file)
    bundled = export_folder(Job.open(file), "bundle", tmp_path / "out")
    shutil.rmtree(painted.parent)
    picture = draw(load_scene(bundled), AssetLibrary(bundled.parent))
    assert picture[24, 32].tolist() == [255, 0, 0, 255]
