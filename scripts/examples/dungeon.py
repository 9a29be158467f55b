"""A pixel-art dungeon, with normal maps, shadows on a tile map and bounced light."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from multiplane.scene import (
    Ambient,
    Emission,
    EntityData,
    Flicker,
    Flipbook,
    Grid,
    LayerData,
    Light,
    LightMap,
    Marker,
    Occluder,
    Post,
    Properties,
    Property,
    Relief,
    Scene,
    Stage,
    Tile,
    TileFrame,
    TileMap,
    Tileset,
    with_cells,
)
from scripts.examples.dungeon_art import CARPET, FACE, FLOOR, ROCK, SIDE, WATER
from scripts.examples.parts import FOOT, Components, Entities, Pair, art, entity, moving

# Rock, the upper and lower face of a wall, floor, carpet and water.
PLAN = """
################################
#########^^^^^^^^^^^^^##########
#^^^^^^##_____________##^^^^^^^#
#______##.............##_______#
#......##.....(=).....##.......#
#......^^.....(=).....##..~~~~.#
#......__.....(=).....^^..~~~~.#
#.............(=).....__..~~~~.#
#.............(=).........~~~~.#
#......##.....(=)..............#
###..####.....(=).....##.......#
#^^..^^##.....(=).....####..####
#__..__##.....(=).....##^^..^^^#
#......##.....(=).....##__..___#
#......##.....(=).....##.......#
#......#######(=)#######.......#
##############(=)###############
##############(=)###############
"""
FIRE = "#ffa24d"


def scene() -> Scene:
    return Scene(
        stage=Stage((512, 288), "#14111e", sampling="nearest", mipmaps=False),
        ambient=Ambient(0.92, "#262a5c"),
        post=Post(glow=0.35, vignette=0.3, saturation=1.08, contrast=1.04),
        light_map=LightMap(bounce=0.6, bounce_reach=160.0),
        layers=(
            LayerData("level", "Level", entities=_level()),
            LayerData("props", "Props", y_sort=True, entities=_props()),
            LayerData("actors", "Actors", entities=_actors()),
        ),
    )


def _level() -> Entities:
    rng = np.random.default_rng(5)
    kinds = np.array([list(row) for row in PLAN.split()])
    around = np.pad(kinds, 1, constant_values="#")
    up, right, down, left = around[:-2, 1:-1], around[1:-1, 2:], around[2:, 1:-1], around[1:-1, :-2]
    open_sides = sum((side != "#") << n for n, side in enumerate((up, right, down, left)))
    either = rng.integers(0, 2, kinds.shape)
    slabs = rng.choice(8, kinds.shape, p=(0.2, 0.22, 0.22, 0.2, 0.05, 0.05, 0.03, 0.03))
    ground = {
        ".": FLOOR + slabs,
        "^": FACE + either,
        "_": FACE + 2 + either,
        "(": CARPET,
        "=": CARPET + 1,
        ")": CARPET + 2,
        "~": WATER + 4 * (up != "~"),
    }
    ripples = tuple(
        Tile(first, frames=tuple(TileFrame(first + step, 0.25) for step in range(4)))
        for first in (WATER, WATER + 4)
    )
    tileset = Tileset(
        name="Dungeon",
        image="art/tiles.png",
        tile_size=(SIDE, SIDE),
        tiles=ripples,
        normal_map="art/tiles_n.png",
        relief=Relief(gloss=0.04),
    )

    def tiles(by_kind: dict[str, Any]) -> Components:
        cells = np.select([kinds == kind for kind in by_kind], [*by_kind.values()], -1) + 1
        rows, columns = np.nonzero(cells)
        chunks = with_cells((), columns, rows, cells[rows, columns].astype(np.uint32))
        return {"tileMap": TileMap((SIDE, SIDE), tilesets=(tileset,), chunks=chunks)}

    return (
        entity("Floor", components=tiles(ground)),
        entity("Walls", components=tiles({"#": ROCK + open_sides}) | {"occluder": Occluder()}),
    )


def _glow(name: str, x: float, y: float, radius: float, color: str, intensity: float) -> EntityData:
    light = Light(radius, color, intensity, falloff=1.6, shadow_softness=2.0, height=26.0)
    return entity(name, x, y, {"light": light})


def _props() -> Entities:
    def several(name: str, places: Iterable[Pair], **more: Any) -> list[EntityData]:
        parts = art(name.lower(), FOOT, normal_map="auto", relief=Relief(3.0, 0.3)) | more
        return [entity(f"{name} {n + 1}", x, y, parts) for n, (x, y) in enumerate(places)]

    base = Occluder(points=((-6.0, -8.0), (6.0, -8.0), (6.0, -1.0), (-6.0, -1.0)))
    loot = Properties((Property("gold", "int", 250), Property("locked", "bool", True)))
    door = Marker("rect", "exit", (48.0, 16.0))
    return (
        *several("Pillar", [(x, y) for y in (104, 160, 216) for x in (192, 304)], occluder=base),
        *several("Banner", [(216.5, 42), (280.5, 42), (64.5, 58)]),
        *several(
            "Barrel",
            [(26, 80), (39, 76), (27, 94), (102, 250), (486, 248), (472, 252)],
            occluder=base,
        ),
        *several("Bones", [(164, 226), (88, 128), (410, 246), (330, 76)]),
        *several(
            "Gold", [(231, 66), (266, 68), (36, 232), (58, 246), (30, 250)], emission=Emission(0.7)
        ),
        *several("Crystal", [(402, 82), (487, 148), (486, 76)], emission=Emission(1.1)),
        *several("Chest", [(248, 62), (44, 222)], properties=loot),
        _glow("Crystal light 1", 402, 78, 110.0, "#38b8ff", 0.8),
        _glow("Crystal light 2", 487, 143, 120.0, "#38d8ff", 0.8),
        _glow("Crystal light 3", 486, 72, 70.0, "#7a8cff", 0.6),
        _glow("Treasure light", 44, 232, 80.0, "#ffd060", 1.0),
        _glow("Slime light", 440, 236, 85.0, "#70ff70", 0.75),
        entity("Way out", 248, 280, {"marker": door}),
    )


def _actors() -> Entities:
    def fire(
        name: str, stem: str, x: float, y: float, radius: float, intensity: float, flame_y: float
    ) -> EntityData:
        flame = art("flame", FOOT, grid=Grid((8, 8)), flipbook=Flipbook(fps=9.0))
        light = Light(
            radius,
            FIRE,
            intensity,
            falloff=1.6,
            shadow_softness=2.0,
            flicker=Flicker(),
            height=radius / 5,
        )
        halo = Light(22.0, FIRE, 0.35, mode="glow", shadows=False)
        children = (
            entity(f"{name} flame", 0, flame_y, flame | {"emission": Emission(1.3)}),
            entity(f"{name} light", 0, flame_y, {"light": light}),
            entity(f"{name} halo", 0, flame_y - 3, {"light": halo}),
        )
        return entity(name, x, y, art(stem, FOOT), children=children)

    walk = moving(5, "pingpong", "sine", position=[(248, 204), (248, 160)])
    creep = moving(4, "pingpong", "sine", position=[(432, 242), (452, 238)])
    slime = art("slime", FOOT, grid=Grid((14, 8)), flipbook=Flipbook(fps=3.0))
    torch = _glow("Knight light", 0, -6, 90.0, "#ffe2b8", 0.5)
    return (
        fire("Brazier", "brazier", 248, 134, 210.0, 1.3, -8),
        fire("West torch", "sconce", 176, 40, 80.0, 0.8, -6),
        fire("East torch", "sconce", 320, 40, 80.0, 0.8, -6),
        fire("Store torch", "sconce", 92, 56, 130.0, 1.1, -6),
        entity("Slime", 432, 242, slime | {"emission": Emission(0.9)} | creep),
        entity("Knight", 248, 204, art("knight", FOOT) | walk, children=(torch,)),
    )
