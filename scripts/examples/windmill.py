"""An animated model: a windmill with a lit window."""

from pathlib import Path

from scripts.examples.gltf import GltfWriter, turns

_CUBE = [(0, -0.5), (0.5**0.5, -0.5), (0.5**0.5, 0.5), (0, 0.5)]


def write_windmill(file: Path) -> Path:
    """It stands on its origin, and is 2.6 units high. Its animation `turn` takes 8 seconds."""
    gltf = GltfWriter()
    plaster, roof = gltf.material((0.72, 0.62, 0.46)), gltf.material((0.36, 0.06, 0.04))
    wood = gltf.lathe(_CUBE, 4, gltf.material((0.12, 0.06, 0.03)))
    cloth = gltf.lathe(_CUBE, 4, gltf.material((0.85, 0.82, 0.72)))
    glass = gltf.lathe(_CUBE, 4, gltf.material((0, 0, 0), emissiveFactor=[1, 0.55, 0.12]))

    def block(mesh: int, middle: tuple[float, ...], size: tuple[float, ...]) -> int:
        return gltf.add("nodes", mesh=mesh, translation=middle, scale=size)

    gltf.add("nodes", mesh=gltf.lathe([(0, 0), (0.58, 0), (0.38, 1.45)], 8, plaster))
    gltf.add("nodes", mesh=gltf.lathe([(0, 1.4), (0.48, 1.4), (0.36, 1.75), (0, 2)], 8, roof))
    block(wood, (0, 0.2, 0.48), (0.24, 0.4, 0.14))
    block(glass, (0, 0.8, 0.4), (0.16, 0.22, 0.12))
    spinning = [block(wood, (0, 0, -0.1), (0.13, 0.13, 0.34))]
    for rotation in turns(2, 20, 110, 200, 290):
        spar = block(wood, (0, 0.52, 0), (0.04, 1.04, 0.05))
        sail = block(cloth, (0.13, 0.63, 0), (0.24, 0.76, 0.015))
        spinning.append(gltf.add("nodes", children=[spar, sail], rotation=rotation))
    hub = gltf.add("nodes", name="sails", children=spinning, translation=(0, 1.55, 0.6))
    gltf.animation("turn", (hub, "rotation", [0, 2, 4, 6, 8], turns(2, 0, 90, 180, 270, 360)))
    return gltf.save(file)
