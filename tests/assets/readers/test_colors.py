import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from assets import AssetLibrary
from assets.readers import read_image
from assets.readers.color_profiles import _matrix_profile
from render.scene import Displacement, Sprite
from tests.assets.readers.art_samples import png
from tests.render.draw.pipes.staging import speckled, staged

P3 = (0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
P3_TO_SRGB = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]])
LINEAR = {"gAMA": struct.pack(">I", 100_000)}


def encoded(light):
    light = np.clip(light, 0, 1)
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def profile(data):
    return {"iCCP": b"name\0\0" + zlib.compress(data)}


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        (tmp_path / "a.png").write_bytes(data)
        return read_image(tmp_path / "a.png", **options)[0].astype(int)

    return read


@pytest.mark.parametrize(
    "chunks",
    [
        {"cHRM": struct.pack(">8I", *(round(n * 1e5) for n in P3))},
        profile(_matrix_profile(1 / 2.2, P3)) | LINEAR,
    ],
    ids=["primaries", "a profile, which wins"],
)
def test_wide_colours_come_to_srgb_unless_they_are_data(chunks, read):
    stored = [117, 200, 76, 99]
    expected = encoded(P3_TO_SRGB @ (np.array(stored[:3]) / 255) ** 2.2)
    data = png(8, 6, 1, bytes(stored), **chunks)
    assert read(data)[0] == pytest.approx([*expected, 99], abs=1.5)
    assert read(data, as_data=True).tolist() == [stored]


@pytest.mark.parametrize(
    ("depth", "color_type", "channels"), [(8, 0, 1), (8, 2, 3), (16, 0, 1), (16, 2, 3)]
)
def test_linear_light_is_encoded_without_banding(depth, color_type, channels, read):
    values = np.arange(256) if depth == 8 else np.arange(256) ** 2
    row = values.repeat(channels).astype(f">u{depth // 8}").tobytes()
    pixels = read(png(depth, color_type, 256, row, **LINEAR))
    assert pixels[:, 1] == pytest.approx(encoded(values / (2**depth - 1)), abs=1.1)
    assert (pixels[:, 3] == 255).all()


@pytest.mark.parametrize(
    "chunks",
    [
        {"gAMA": struct.pack(">I", 45_455)},
        {"sRGB": b"\0"} | LINEAR,
        profile(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()),
        profile(b"damaged"),
        {"cHRM": bytes(32)},
    ],
    ids=["gamma 2.2", "sRGB chunk", "sRGB profile", "damaged profile", "damaged primaries"],
)
def test_srgb_keeps_its_exact_numbers(chunks, read):
    stored = speckled(256, 1)[0] - np.uint8([30, 30, 30, 0])
    assert np.array_equal(read(png(8, 6, 256, stored.tobytes(), **chunks)), stored)


@pytest.mark.parametrize(
    ("depth", "color_type", "row", "key"),
    [
        (1, 0, b"\x80", [1]),
        (2, 0, b"\x90", [2]),
        (4, 0, b"\xf1", [15]),
        (16, 0, struct.pack(">2H", 300, 301), [300]),
        (16, 2, struct.pack(">6H", 1, 2, 3, 0, 0, 0), [1, 2, 3]),
        (16, 2, struct.pack(">6H", 0, 0, 0, 0, 0, 1), [0, 0, 0]),
    ],
)
def test_a_colour_key_is_in_the_files_own_depth(depth, color_type, row, key, read):
    data = png(depth, color_type, 2, row, tRNS=struct.pack(f">{len(key)}H", *key))
    assert read(data)[:, 3].tolist() == [0, 255]


def test_a_sprites_colour_key_finds_the_stored_colour(draw, tmp_path):
    (tmp_path / "a.png").write_bytes(png(8, 0, 2, bytes([55, 255]), **LINEAR))
    sprite = Sprite("a.png", anchor=(0, 0), color_key="#373737")
    assert draw(staged((2, 1), sprite=sprite), AssetLibrary(tmp_path))[0, :, 0].tolist() == [0, 255]


def test_a_displacement_map_is_data(draw, tmp_path):
    (tmp_path / "plain.png").write_bytes(png(8, 0, 1, bytes([128])))
    (tmp_path / "linear.png").write_bytes(png(8, 0, 1, bytes([128]), **LINEAR))
    Image.fromarray(speckled(32, 32)).save(tmp_path / "a.png")
    plain, linear = (
        draw(
            staged(at=(32, 32), entity={"filters": (Displacement(name),)}, sprite=Sprite("a.png")),
            AssetLibrary(tmp_path),
        )
        for name in ("plain.png", "linear.png")
    )
    assert plain[..., :3].any() and np.array_equal(plain, linear)
