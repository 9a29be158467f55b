"""three.js, in headless Chromium, draws the same outlines and colours."""

import math
import os
import subprocess
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import asdict
from PIL import Image
from scipy.ndimage import minimum_filter

from assets import AssetLibrary
from render.scene import EntityData, LayerData, Model, Scene, Stage
from tests.assets.exporters.browser import CACHE, QUIET
from tests.assets.exporters.peers import program
from tests.render.models.samples import sampler

THREE = "three@0.188.0"
SIZE = 320, 256


def three_package():
    """Fetched once by npm, into the user's cache."""
    package = CACHE / THREE / "node_modules" / "three"
    if not package.is_dir():
        command = [program("npm"), "install", "--ignore-scripts", "--no-audit", THREE]
        done = subprocess.run([*command, "--prefix", CACHE / THREE], capture_output=True, text=True)
        if done.returncode:
            pytest.skip(f"npm could not fetch three.js: {done.stderr}")
    return package


@pytest.fixture(scope="module")
def three():
    """three(folder, model, eye) gives its picture. The page's requests are answered from disk."""
    roots = {"page": Path(__file__).parent, "three": three_package()}

    def answer(route):
        _, _, _, root, path = route.request.url.split("/", 4)
        route.fulfill(path=roots[root] / path)

    def draw(folder, model, eye):
        roots["models"] = folder
        encoded = page.evaluate("(x) => draw(x)", asdict(model) | {"size": SIZE, "eye": eye})
        return np.asarray(Image.open(BytesIO(b64decode(encoded))).convert("RGBA").reduce(2))

    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=program("chromium"),
            args=[*QUIET, "--host-resolver-rules=MAP * ~NOTFOUND"],
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
        )
        page = browser.new_page()
        page.route(lambda url: url.startswith("http"), answer)
        page.goto("http://page.invalid/page/three.html")
        yield draw
        browser.close()


@pytest.fixture
def compare(three, draw):
    def compare(folder, model, eye=0):
        entity = EntityData("it", position=np.divide(SIZE, 2).tolist(), components={"model": model})
        scene = Scene(stage=Stage(SIZE), layers=(LayerData("layer", entities=(entity,)),))
        ours = draw(scene, AssetLibrary(folder), transparent=True).astype(int)
        theirs = three(folder, model, eye).astype(int)
        cover = np.array([ours[..., 3], theirs[..., 3]])
        assert cover.min(axis=0).sum() / cover.max(axis=0).sum() > 0.98
        assert np.abs(cover[0] - cover[1]).max() < 160, "an edge is in another pixel"
        errors = np.abs(ours - theirs).max(axis=2)[minimum_filter(cover[1], 3) > 100]
        # Edges within the model are sampled at other points.
        assert errors.size > 2000 and (errors <= 3).mean() > 0.93 and errors.mean() < 2

    return compare


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"animation": "all", "time": 0.7, "shading": 1.0},
        {"animation": "all", "time": 1.6, "shading": 0.5, "rotation": (20.0, -30.0, 10.0)},
        {"rotation": (0.0, 160.0, 0.0), "shading": 0.7},
    ],
)
def test_a_model_with_one_of_everything(compare, tmp_path, fields):
    sampler().save(tmp_path / "all.glb")
    compare(tmp_path, Model("all.glb", 56, **fields))


def test_perspective(compare, tmp_path):
    sampler().save(tmp_path / "all.gltf")
    eye = math.hypot(2.3, 1.7) / math.sin(math.radians(30))
    compare(tmp_path, Model("all.gltf", 48, (10.0, 40.0, 0.0), perspective=60), eye)


@pytest.mark.parametrize(
    "model",
    [
        Model("mushroom.glb", 150, (15.0, 30.0, 0.0), shading=0.8),
        Model("enemy.glb", 60, (20.0, 40.0, 0.0), shading=0.8, animation="walk", time=0.3),
    ],
    ids=lambda model: model.file,
)
def test_models_from_blender(compare, corpus, model):
    compare(corpus / "models", model)
