"""Small files of art, written by their formats' specifications."""

import io
import json
import struct
import zlib

from PIL import Image

from tests.assets.samples import box

COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]


def png(depth, color_type, width, row, **chunks):
    """One row of pixels, with these chunks before it."""
    head = struct.pack(">IIBBBBB", width, 1, depth, color_type, 0, 0, 0)
    parts = {"IHDR": head, **chunks, "IDAT": zlib.compress(b"\0" + row), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body))
        + name.encode()
        + body
        + struct.pack(">I", zlib.crc32(name.encode() + body))
        for name, body in parts.items()
    )


def animation(kind, **options):
    """Red for 0.1 s, green for 0.3 s and blue for 0.2 s."""
    first, *rest = (Image.new("RGB", (4, 4), color) for color in COLORS)
    options = {"duration": [100, 300, 200], "loop": 0, "lossless": True} | options
    first.save(stream := io.BytesIO(), kind, save_all=True, append_images=rest, **options)
    return stream.getvalue()


def svg(body, attributes='width="10" height="10"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {attributes}>{body}</svg>"


def block(kind, body):
    return struct.pack("<BI", kind, len(body)) + body


def aseprite_sheet(numbers, name="hero {}.aseprite", **meta):
    frames = {name.format(n): {"frame": box(n, 0, 8, 16), "duration": 100} for n in numbers}
    return json.dumps({"frames": frames, "meta": meta})


TAGGED = aseprite_sheet(
    [0, 2, 3, 4],
    frameTags=[
        {"name": "blink", "from": 0, "to": 2},
        {"name": "walk", "from": 3, "to": 4, "repeat": "2"},
        {"name": "nod", "from": 2, "to": 4, "repeat": "2", "direction": "pingpong"},
    ],
    slices=[
        {"keys": [{"frame": 0, "bounds": box(0, 0, 2, 2)}]},
        {
            "keys": [
                {"frame": 2, "bounds": box(1, 4, 4, 4), "pivot": {"x": 1, "y": 4}},
                {"frame": 4, "bounds": box(0, 0, 8, 16), "pivot": {"x": 8, "y": 16}},
            ]
        },
    ],
)
ATLAS = """
old.png
size: 64, 64
format: RGBA8888
filter: Nearest, Nearest
repeat: none
run
  rotate: true
  xy: 1, 2
  size: 3, 4
  orig: 10, 20
  offset: 5, 6
  index: 10

new page.png
size:64,64
pma:true
run
index:9
bounds:7,8,3,4
offsets:1,0,4,6
rock
bounds:0,0,5,6
rotate:180
"""
BINARY_FONT = b"".join(
    [
        b"BMF\3",
        block(1, struct.pack("<hBBHB4B2BB", -16, 0, 0, 100, 1, *[0] * 7) + b"Old Town\0"),
        block(2, struct.pack("<5H5B", 20, 15, 64, 64, 2, 0, 0, 4, 4, 4)),
        block(3, b"p0.png\0p1.png\0"),
        block(4, struct.pack("<I4H3hBB", 34, 1, 2, 3, 4, -1, 5, 6, 1, 15)),
        block(5, struct.pack("<IIh", 34, 34, -2)),
    ]
)
SVG = svg(
    """<style>.a{clip-path:url(#c);fill:rgba(255,0,0,0.5)}</style>
<clipPath id="c"><rect width="5" height="10"/></clipPath><rect class="a" width="10" height="10"/>
<symbol id="s" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="hsl(120,50%,50%)"/></symbol>
<g opacity="0.5"><use x:href="#s" x="5" width="4" height="4"/><path d="M0 0H1V1z"/></g>""",
    'width="20" viewBox="0 0 10 10"',
)
