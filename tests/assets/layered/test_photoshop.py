"""Documents that psd-tools writes, beside the merged picture that it draws for them."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import BlendMode, ColorMode, Tag
from psd_tools.psd.base import EmptyElement
from psd_tools.psd.descriptor import Bool, Descriptor, DescriptorBlock2, Double, UnitFloat
from psd_tools.psd.tagged_blocks import TaggedBlock
from psd_tools.terminology import Unit

from assets.readers import read_image
from tests.assets.layered.writers import difference


def blob(color, side=20):
    y, x = np.mgrid[:side, :side] / side - 0.5
    alpha = np.clip((0.5 - np.hypot(x, y)) * 1200, 0, 255)
    return Image.fromarray(np.dstack([np.full((side, side, 3), color), alpha]).astype(np.uint8))


def add_shadow(layer):
    shadow = Descriptor(classID=b"DrSh")
    shadow[b"enab"] = shadow[b"present"] = Bool(True)
    shadow[b"Clr "] = color = Descriptor(classID=b"RGBC")
    color.update(dict.fromkeys((b"Rd  ", b"Grn ", b"Bl  "), Double(0)))
    for key, value in {b"Opct": 80, b"lagl": 120, b"Dstn": 5, b"blur": 3, b"Ckmt": 0}.items():
        shadow[key] = UnitFloat(unit=Unit.Pixels, value=value)
    style = DescriptorBlock2(classID=b"null")
    style[b"masterFXSwitch"], style[b"DrSh"] = Bool(True), shadow
    key = Tag.OBJECT_BASED_EFFECTS_LAYER_INFO
    layer.tagged_blocks[key] = TaggedBlock(key=key, data=style)


RAMP = Image.linear_gradient("L").resize((32, 32))
CHANGES = {
    "mask": lambda _group, _low, high: high.update_mask(RAMP, top=0, left=0),
    "group mask": lambda group, _low, _high: group.create_mask(RAMP, top=0, left=0),
    "group opacity": lambda group, _low, _high: setattr(group, "opacity", 100),
    "clipping": lambda _group, _low, high: setattr(high, "clipping", True),
    "fill": lambda _group, _low, high: setattr(high, "fill_opacity", 100),
    "style": lambda _group, _low, high: add_shadow(high),
    "style below": lambda _group, low, _high: add_shadow(low),
}


@pytest.mark.parametrize("blend", [BlendMode.NORMAL, BlendMode.LINEAR_BURN])
@pytest.mark.parametrize("change", CHANGES)
def test_the_layers_stay_apart_and_give_the_picture(shown, tmp_path, change, blend):
    psd = PSDImage.new("RGB", (32, 32))
    psd.create_pixel_layer(Image.new("RGB", (32, 32), (230, 220, 150)), "paper")
    low = psd.create_pixel_layer(blob((200, 60, 60)), "low", top=3, left=3)
    high = psd.create_pixel_layer(blob((90, 160, 220)), "high", top=8, left=9, blend_mode=blend)
    CHANGES[change](psd.create_group([low, high], "pair"), low, high)
    psd.save(file := tmp_path / "a.psd")
    imported, picture = shown(file)
    assert [layer.name for layer in imported.scene.layers] == ["paper", "pair"]
    assert difference(picture, np.asarray(PSDImage.open(file).topil().convert("RGBA"))).max() <= 8
    assert any("layer style" in line for line in imported.report) == change.startswith("style")


@pytest.mark.parametrize(("mode", "depth"), [("L", 8), ("RGB", 16), ("RGB", 32), ("CMYK", 8)])
def test_other_colour_modes(shown, tmp_path, mode, depth):
    psd = PSDImage.new(mode, (4, 4), depth=depth)
    psd.create_pixel_layer(Image.new("RGB", (4, 4), (90, 90, 90)).convert(mode), "grey")
    psd.save(file := tmp_path / "a.psd")
    assert difference(shown(file)[1], (90, 90, 90, 255)).max() <= 1


def save_with(psd, file, merged, mode=ColorMode.RGB):
    """psd-tools would draw a merged picture of its own, and writes Lab layers wrongly."""
    planes = [plane.tobytes() for plane in np.moveaxis(np.uint8(merged), 2, 0)]
    psd.save(file)
    written = PSDImage.open(file).low_level
    written.image_data.set_data(planes, written.header)
    written.header.color_mode = mode
    with file.open("wb") as stream:
        written.write(stream)


def test_lab_colours(shown, tmp_path):
    """In CSS, lab(29.2345 39.3825 20.0664) is #7d2329."""
    stored, psd = (75, 128 + 39, 128 + 20), PSDImage.new("RGB", (4, 4))
    psd.create_pixel_layer(Image.new("RGB", (4, 4), stored), "red")
    save_with(psd, file := tmp_path / "a.psd", np.full((4, 4, 3), stored), ColorMode.LAB)
    imported, picture = shown(file)
    assert [layer.name for layer in imported.scene.layers] == ["red"]
    assert difference(np.array([picture, read_image(file)]), (125, 35, 41, 255)).max() <= 2


def test_an_adjustment_recolours_each_layer_below_also_where_it_is_covered(shown, tmp_path):
    psd, merged = PSDImage.new("RGB", (8, 8)), np.full((8, 8, 3), (25, 35, 105))
    merged[:4, :4], merged[2:, 2:6] = (55, 195, 195), (60, 60, 200)
    psd.create_pixel_layer(Image.new("RGB", (8, 8), (230, 220, 150)), "paper")
    psd.create_pixel_layer(Image.new("RGB", (4, 4), (200, 60, 60)), "low")
    invert = psd.create_pixel_layer(Image.new("RGB", (1, 1)), "invert")
    invert.tagged_blocks[Tag.INVERT] = TaggedBlock(key=Tag.INVERT, data=EmptyElement())
    psd.create_pixel_layer(Image.new("RGB", (4, 6), (60, 60, 200)), "top", top=2, left=2)
    save_with(psd, file := tmp_path / "a.psd", merged)
    imported, picture = shown(file)
    assert np.abs(picture[..., :3] - merged).max() <= 2
    assert len(imported.report) == 1 and '"invert", an adjustment' in imported.report[0]
    colors = (25, 35, 105, 255), (55, 195, 195, 255), (60, 60, 200, 255)
    for layer, color in zip(imported.scene.layers, colors, strict=True):
        part = layer.entities[0].components["sprite"].image.rpartition("#")[2]
        assert difference(read_image(file, part=part), color).max() <= 2


def test_psd_tools_is_not_loaded_until_needed():
    code = "import sys, assets.importers; sys.exit('psd_tools' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_large_document_format(shown, tmp_path):
    psd = PSDImage.new("RGB", (4, 4))
    psd.low_level.header.version = 2
    psd.create_pixel_layer(Image.new("RGB", (4, 4), (9, 90, 190)), "blue")
    psd.save(file := tmp_path / "a.psb")
    assert difference(shown(file)[1], (9, 90, 190, 255)).max() == 0
