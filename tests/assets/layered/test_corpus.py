"""Real documents beside the pictures that their own programs made of them."""

import json

import numpy as np
import pytest
from PIL import Image

from assets.layered.loading import outline
from assets.readers import read_image
from tests.assets.layered.writers import difference
from tests.conftest import SHARED

FOLDER = SHARED / "corpus" / "layered"
CASES = json.loads((FOLDER / "manifest.json").read_bytes()) if FOLDER.exists() else []


@pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])
def test_the_picture_is_the_programs_own(case, shown):
    file = FOLDER / case["file"]
    expected = np.asarray(Image.open(FOLDER / case["expected_png"]).convert("RGBA"))
    imported, picture = shown(file)
    assert (difference(picture, expected) <= 8).mean() >= 0.999
    assert difference(read_image(file), expected).max() <= 3
    names = [node.name for node in outline(file).layers if not node.clipped]
    assert [layer.name for layer in imported.scene.layers] == names


@pytest.mark.parametrize(
    ("name", "alpha"), [("half-red.psd", 128), ("five.psd", 128), ("saved-selection.psd", 255)]
)
def test_only_a_transparency_channel_is_alpha(shared, name, alpha):
    assert read_image(shared / "cases" / "inputs" / name).tolist() == [[[255, 0, 0, alpha]]]
