import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from assets.readers import image_size, read_font, read_image
from render.scene import AssetError


def palette_image():
    image = Image.new("P", (1, 1), 1)
    image.putpalette([0, 0, 0, 10, 20, 30])
    return image


@pytest.mark.parametrize(
    ("image", "name", "options", "expected"),
    [
        (Image.new("RGBA", (1, 1), (200, 100, 50, 10)), "a.png", {}, [200, 100, 50, 10]),
        (palette_image(), "a.png", {"transparency": b"\xff\x80"}, [10, 20, 30, 128]),
        (palette_image(), "a.gif", {}, [10, 20, 30, 255]),
        (Image.new("1", (1, 1), 1), "a.bmp", {}, [255] * 4),
        (Image.new("LA", (1, 1), (70, 9)), "a.png", {}, [70, 70, 70, 9]),
        (Image.new("RGB", (1, 1), (1, 2, 3)), "a.png", {"transparency": (1, 2, 3)}, [1, 2, 3, 0]),
        (Image.new("I;16", (1, 1), 100 * 257), "a.png", {}, [100, 100, 100, 255]),
        (Image.new("I;16", (1, 1), 257), "a.png", {"transparency": 257}, [1, 1, 1, 0]),
        (Image.new("F", (1, 1), 0.2), "a.tif", {}, [51, 51, 51, 255]),
        (Image.new("CMYK", (1, 1), (255, 0, 0, 0)), "a.tif", {}, [0, 255, 255, 255]),
    ],
)
def test_every_mode_becomes_straight_rgba(image, name, options, expected, tmp_path):
    image.save(tmp_path / name, **options)
    pixels = read_image(tmp_path / name)
    assert (pixels.dtype, pixels.tolist()) == (np.uint8, [[expected]])


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.webp", "a.tif"])
def test_exif_rotation_is_applied(name, tmp_path):
    stored, exif = np.zeros((16, 32), np.uint8), Image.Exif()
    stored[:, :16], exif[0x0112] = 255, 6  # to be turned a quarter clockwise: left becomes top
    Image.fromarray(stored).save(tmp_path / name, exif=exif)
    pixels = read_image(tmp_path / name)
    assert pixels.shape[1::-1] == image_size(tmp_path / name) == (16, 32)
    assert pixels[2, 8, 0] > 240 > 15 > pixels[30, 8, 0]


def test_too_many_pixels_are_refused_from_the_header(tmp_path):
    Image.new("1", (1, 1)).save(file := tmp_path / "a.png")
    data = bytearray(file.read_bytes())
    data[16:24] = struct.pack(">II", 60_000, 60_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    file.write_bytes(data)
    with pytest.raises(AssetError, match=r"a\.png: more than the limit"):
        read_image(file)


@pytest.mark.parametrize("read", [read_image, read_font])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"version https://git-lfs.github.com/spec/v1", "this is a Git LFS pointer"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "this is a HEIC image"),
        (b"v/1\x01\x02\0\0\0", "this is an OpenEXR image"),
        (b"gimp xcf v011\0", "this is a GIMP document"),
        (b"%PDF-1.7\n", "this is a PDF"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n", "this is a PostScript"),
        (b"", "the file is empty"),
        (b"hello", "not a"),
    ],
)
def test_another_kind_of_file_is_named(read, content, message, tmp_path):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(AssetError, match=rf"a\.png: {message}"):
        read(tmp_path / "a.png")
