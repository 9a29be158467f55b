"""Models that the tests make for themselves."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from assets.readers import read_model
from scripts.examples.gltf import GltfWriter, turns

CORNERS = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])


def png(pixels):
    data = BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(data, "PNG")
    return data.getvalue()


def card(gltf, material, attributes=None, primitive=None, **node):
    """A node with a square of one unit, which faces +z."""
    own = {"POSITION": gltf.accessor(CORNERS), "TEXCOORD_0": gltf.accessor(UVS)}
    fields = {"indices": gltf.accessor([0, 1, 2, 0, 2, 3], "uint8"), "material": material}
    fields |= {"attributes": own | (attributes or {})} | (primitive or {})
    return gltf.add("nodes", mesh=gltf.add("meshes", primitives=[fields]), **node)


def textured(gltf, image, sampler=None, use=None, **fields):
    """A white material. `image` is pixels or an address."""
    source = {"uri": image}
    if not isinstance(image, str):
        source = {"bufferView": gltf.view(png(image)), "mimeType": "image/png"}
    sampler = gltf.add("samplers", **sampler or {})
    texture = gltf.add("textures", source=gltf.add("images", **source), sampler=sampler)
    base = {"baseColorTexture": {"index": texture, **(use or {})}, "metallicFactor": 0}
    return gltf.add("materials", pbrMetallicRoughness=base, **fields)


def one_card(color=(1, 1, 1), **material):
    gltf = GltfWriter()
    card(gltf, gltf.material(color, **material))
    return gltf


def spinning_card():
    """Read already, with the animation `a`."""
    gltf = one_card()
    gltf.animation("a", (0, "rotation", [0, 1], turns(1, 0, 60)))
    with TemporaryDirectory() as folder:
        return read_model(gltf.save(Path(folder, "a.glb")))


def sampler():
    """One of everything, in cells of a 4×3 grid around the origin, with the animation `all`."""
    gltf = GltfWriter()
    cells = ((1.2 * x - 1.8, 1.2 - 1.2 * y, 0) for y in range(3) for x in range(4))
    v, u = np.mgrid[:16, :16] * 17
    image = np.dstack([u, v, 255 - u, 255 - np.hypot(u - 128, v - 128).clip(0, 160) * 1.5])
    red, grey = gltf.material((0.8, 0.1, 0.05)), gltf.material((0.3, 0.3, 0.4), doubleSided=True)
    card(gltf, textured(gltf, image, {"wrapS": 33071, "wrapT": 33071}), translation=next(cells))
    moved = {"KHR_texture_transform": {"scale": [2, 2], "rotation": 0.3, "offset": [-0.4, -0.7]}}
    gltf.document["extensionsUsed"] = list(moved)
    tiled = textured(gltf, image, {"wrapS": 33648, "wrapT": 33071}, {"extensions": moved})
    card(gltf, tiled, translation=next(cells))
    card(gltf, textured(gltf, image, alphaMode="MASK"), translation=next(cells))
    colors = gltf.accessor(255 * np.eye(4)[:, :3], "uint8", normalized=True)
    card(gltf, gltf.material((1, 0.5, 1)), {"COLOR_0": colors}, translation=next(cells))
    # Glass is listed before what it covers, and two cards pass through each other.
    glass = gltf.material((0, 0.6, 1, 0.5), alphaMode="BLEND")
    crossing = card(gltf, grey, rotation=turns(1, 50)[0]), card(gltf, red, scale=(1, 0.5, 1))
    front = card(gltf, glass, translation=(0.1, 0.2, 0.5), scale=(0.7,) * 3)
    gltf.add("nodes", children=[front, *crossing], translation=next(cells))
    glowing = gltf.material((0.1, 0.1, 0), emissiveFactor=[1, 0.5, 1], emissiveTexture={"index": 0})
    card(gltf, glowing, translation=next(cells))
    card(gltf, red, rotation=turns(1, 180)[0], translation=next(cells))  # seen from behind
    cone = gltf.lathe([(0, -0.5), (0.5, -0.5), (0, 0.5)], 7, red)
    mirror = np.eye(4) * [-1, 0.8, 0.5, 1]
    mirror[3, :3] = next(cells)
    gltf.add("nodes", mesh=cone, matrix=mirror.ravel().tolist())
    strip = {"mode": 5, "indices": gltf.accessor([0, 1, 3, 2], "uint16")}
    stepping = card(gltf, red, primitive=strip, translation=next(cells))
    turning = card(gltf, grey, primitive={"mode": 6, "indices": gltf.accessor(range(4), "uint8")})
    gltf.add("nodes", children=[turning], translation=next(cells), scale=(0.7, 0.9, 1))
    sliding = gltf.add("nodes", mesh=cone)
    gltf.add("nodes", children=[sliding], translation=next(cells))
    elbow = gltf.add("nodes", translation=(0, 0.25, 0))
    root = gltf.add("nodes", children=[elbow], translation=next(cells))
    binds = np.tile(np.eye(4), (2, 1, 1))
    binds[1, 3, 1] = -0.25
    skin = gltf.add("skins", joints=[root, elbow], inverseBindMatrices=gltf.accessor(binds))
    influences = {
        "NORMAL": gltf.accessor([(0, 0, 1)] * 4),
        "JOINTS_0": gltf.accessor([(0, 1, 0, 0)] * 4, "uint8"),
        "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * 2 + [(0.25, 0.75, 0, 0)] * 2),
    }
    card(gltf, red, influences, skin=skin)
    spline = [(0, 0, 0), (0, 0, 0), (0, 1, 0), (1, 0, 0), (0.2, 0, 0), (0, 0, 0)]
    gltf.animation(
        "all",
        (stepping, "scale", [0, 1, 2], [(1, 1, 1), (0.5, 0.8, 1), (1, 1, 1)]),
        (sliding, "translation", [0, 2], spline),
        (turning, "rotation", [0.25, 2], np.multiply(turns(2, 0, 170), [[1], [-1]])),
        (elbow, "rotation", [0, 2], turns(2, 0, 80)),
    )
    step, cubic, *_ = gltf.document["animations"][0]["samplers"]
    step["interpolation"], cubic["interpolation"] = "STEP", "CUBICSPLINE"
    return gltf
