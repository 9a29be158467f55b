"""Small documents, written from each format's description."""

import io
import struct
import zipfile
import zlib

import numpy as np
from PIL import Image

RED, GREEN, BLUE = (200, 0, 0, 255), (0, 200, 0, 255), (0, 0, 200, 255)


def solid(color, width=8, height=8):
    return np.full((height, width, 4), color, np.uint8)


def png(pixels):
    Image.fromarray(pixels).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def archive(entries):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as written:
        for name, content in entries.items():
            written.writestr(name, content)
    return stream.getvalue()


def openraster(stack, size=(8, 8), **pictures):
    """A layer's `src` is the name of a picture. One named `merged` is the merged picture."""
    xml = f'<image w="{size[0]}" h="{size[1]}"><stack>{stack}</stack></image>'
    entries = {name.replace("merged", "mergedimage.png"): png(p) for name, p in pictures.items()}
    return archive({"mimetype": "image/openraster", "stack.xml": xml, **entries})


def lzf(data):
    """Greedy, with a dictionary of the last place of each three bytes."""
    out, literal, seen, at = bytearray(), bytearray(), {}, 0

    def flush():
        for start in range(0, len(literal), 32):
            out.extend([len(run := literal[start : start + 32]) - 1, *run])
        literal.clear()

    while at < len(data):
        source, seen[data[at : at + 3]], length = seen.get(data[at : at + 3], -9999), at, 0
        while at - source <= 8192 and length < 264 and at + length < len(data):
            if data[source + length] != data[at + length]:
                break
            length += 1
        if length < 3:
            literal.append(data[at])
            at += 1
            continue
        flush()
        back = at - source - 1
        out.append(min(length - 2, 7) << 5 | back >> 8)
        out.extend([length - 9, back & 255] if length >= 9 else [back & 255])
        at += length
    flush()
    return bytes(out)


def krita_tiles(values, packed=True):
    """From [row, column, byte], with the top left corner at the origin."""
    padded = np.pad(values, ((0, -len(values) % 64), (0, -values.shape[1] % 64), (0, 0)))
    tiles = []
    for y in range(0, padded.shape[0], 64):
        for x in range(0, padded.shape[1], 64):
            tile = padded[y : y + 64, x : x + 64]
            planes = tile.transpose(2, 0, 1).tobytes()
            body = b"\1" + lzf(planes) if packed else b"\0" + tile.tobytes()
            tiles.append(b"%d,%d,LZF,%d\n" % (x, y, len(body)) + body)
    head = b"VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE %d\nDATA %d\n"
    return head % (values.shape[2], len(tiles)) + b"".join(tiles)


def krita(layers, files, size=(8, 8), merged=None):
    xml = (
        '<DOC xmlns="http://www.calligra.org/DTD/krita" syntaxVersion="2.0">'
        f'<IMAGE name="Art" mime="application/x-kra" colorspacename="RGBA" width="{size[0]}" '
        f'height="{size[1]}"><layers>{layers}</layers></IMAGE></DOC>'
    )
    entries = {f"Art/layers/{name}": content for name, content in files.items()}
    entries |= {} if merged is None else {"mergedimage.png": png(merged)}
    return archive({"mimetype": "application/x-krita", "maindoc.xml": xml, **entries})


def text(name):
    return struct.pack("<H", len(name.encode())) + name.encode()


def aseprite(*frames, size=(8, 8), depth=32, flags=1, durations=None):
    """Each frame is a list of chunks."""
    data = struct.pack("<IHHHHHI", 0, 0xA5E0, len(frames), *size, depth, flags).ljust(128, b"\0")
    for chunks, duration in zip(frames, durations or [100] * len(frames), strict=True):
        body = b"".join(struct.pack("<IH", len(part) + 6, kind) + part for kind, part in chunks)
        data += struct.pack("<IHHH6x", len(body) + 16, 0xF1FA, len(chunks), duration) + body
    return data


def layer(name="", flags=3, kind=0, level=0, blend=0, opacity=255, more=b""):
    return 0x2004, struct.pack("<HHH4xHB3x", flags, kind, level, blend, opacity) + text(name) + more


def cel(index, values, x=0, y=0, z=0, opacity=255):
    values = np.asarray(values, np.uint8)
    head = struct.pack("<HhhBHh5xHH", index, x, y, opacity, 2, z, *values.shape[1::-1])
    return 0x2005, head + zlib.compress(values.tobytes())


def linked_cel(index, frame):
    return 0x2005, struct.pack("<HhhBHh5xH", index, 0, 0, 255, 1, 0, frame)


def tileset(tiles):
    count, height, width, _ = tiles.shape
    packed = zlib.compress(tiles.tobytes())
    head = struct.pack("<IIIHH16x", 0, 6, count, width, height) + text("")
    return 0x2023, head + struct.pack("<I", len(packed)) + packed


X_FLIP, Y_FLIP, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def tile_cel(index, cells):
    cells = np.array(cells, "<u4")
    head = struct.pack("<HhhBHh5xHH", index, 0, 0, 255, 3, 0, *cells.shape[::-1])
    masks = struct.pack("<H4I10x", 32, DIAGONAL - 1, X_FLIP, Y_FLIP, DIAGONAL)
    return 0x2005, head + masks + zlib.compress(cells.tobytes())


def tag(name, first, last, direction=0, repeat=0):
    return 0x2018, struct.pack("<H8xHHBH10x", 1, first, last, direction, repeat) + text(name)


def slice_(name, x, y, width, height, pivot):
    key = struct.pack("<IiiIIii", 0, x, y, width, height, *pivot)
    return 0x2022, struct.pack("<II4x", 1, 2) + text(name) + key


def palette(*colors):
    entries = b"".join(struct.pack("<H4B", 0, *color) for color in colors)
    return 0x2019, struct.pack("<III8x", len(colors), 0, len(colors) - 1) + entries


def difference(ours, theirs):
    """The largest in each pixel, premultiplied."""
    both = np.array(np.broadcast_arrays(ours, theirs), float)
    both[..., :3] *= both[..., 3:] / 255
    return np.abs(both[0] - both[1]).max(axis=-1)
