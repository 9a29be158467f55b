"""A moonlit parallax forest by a lake."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.random import Generator

from multiplane.scene import (
    Ambient,
    Blur,
    Emission,
    EntityData,
    Flicker,
    Fog,
    Gradient,
    Haze,
    LayerData,
    Light,
    Look,
    Marker,
    Occluder,
    Particles,
    Post,
    Relief,
    Scene,
    Shader,
    Shape,
    Stage,
    Stop,
    Water,
)
from scripts.examples.parts import (
    FOOT,
    Components,
    Entities,
    Pair,
    art,
    entity,
    moving,
    plan,
    sized,
)

WARM, HORIZON, MOON = "#ffb05a", 392, (850, 236)
# Still ripples stay cached, so only the moon's roll.
LAKE = Water(level=HORIZON, color="#a4c0dc", ripple=4.0, wavelength=9.0, speed=0.0)
MOONLIT_LAKE = Water(level=HORIZON, color="#d8e8f4", ripple=9.0, wavelength=9.0, speed=2.0)


def scene() -> Scene:
    rng = np.random.default_rng(7)
    return Scene(
        stage=Stage(background="#081230"),
        ambient=Ambient(0.88, "#1c3670"),
        post=Post("forest_night", vignette=0.42, grain=0.0, glow=0.3, brightness=0.0),
        looks=(
            Look("blood moon", Ambient(0.85, "#40182c"), post=Post("bloodmoon")),
            Look("first light", Ambient(0.45, "#8a6a8c"), post=Post("dream")),
        ),
        **moving(12, "pingpong", "sine", **{"camera.dolly": (0, 0, 0.09)}),
        plan=plan("moonrise", "mountains", "mist", "headlands", "life", "foreground"),
        layers=(
            _fixed("Sky", _night(), filters=(LAKE,)),
            _fixed("Moonrise", [entity("Moon", *MOON, art("moon"), filters=(MOONLIT_LAKE,))]),
            _backdrop(
                "Mountains",
                0.1,
                [entity("Range", 0, HORIZON, art("mountains", (0.0, 1.0)))],
                filters=(LAKE,),
            ),
            _backdrop(
                "Far shore",
                0.2,
                _far_shore(rng),
                filters=(Haze(color="#1b4670", amount=0.85), LAKE),
            ),
            _fixed("Lake", _lake()),
            _backdrop("Mist", 0.3, [_mist()]),
            _backdrop(
                "Headlands", 0.5, _headlands(rng), filters=(Haze(color="#0c2442", amount=0.8),)
            ),
            LayerData("trees", "Trees", entities=_trees()),
            LayerData("clearing", "Clearing", entities=_clearing()),
            LayerData("life", "Life", entities=_life()),
            LayerData("fireflies", "Fireflies", blend="add", entities=_fireflies(rng)),
            LayerData(
                "foreground",
                "Foreground",
                parallax=(1.5, 1.2),
                lighting="ambient",
                filters=(Blur(radius=(3.5, 3.5)),),
                entities=_foreground(),
            ),
        ),
    )


def _backdrop(
    name: str, parallax: float, entities: Iterable[EntityData], **fields: Any
) -> LayerData:
    return LayerData(
        name.lower().replace(" ", "-"),
        name,
        parallax=(parallax, 0.0),
        repeat=(1600.0, 0.0),
        lighting="none",
        entities=tuple(entities),
        **fields,
    )


def _wash(name: str, top: float, height: float, *colors: str) -> EntityData:
    stops = tuple(Stop(round(n / (len(colors) - 1), 2), color) for n, color in enumerate(colors))
    shape = Shape(size=(1600.0, float(height)), fill=Gradient(stops), anchor=(0.0, 0.0))
    return entity(name, -160, top, {"shape": shape})


def _mist() -> EntityData:
    fog = Fog("#a5dbe4", 0.55, layers=2, size=(760.0, 40.0), wisps=0.85, wisp_size=260.0, wind=9.0)
    return entity("Shore mist", 800, HORIZON + 10, {"fog": fog})


def _raised(
    stem: str, anchor: Pair | None = FOOT, bevel: float = 6.0, detail: float = 0.5, **fields: Any
) -> Components:
    return art(stem, anchor, normal_map="auto", relief=Relief(bevel, detail), **fields)


def _wind(sway: float) -> Components:
    return {"shader": Shader("sway", sway=sway, speed=1.0)}


def _halo(radius: float, color: str, intensity: float, **fields: Any) -> Components:
    return {"light": Light(radius, color, intensity, mode="glow", shadows=False, **fields)}


def _fixed(name: str, entities: Iterable[EntityData], **fields: Any) -> LayerData:
    return LayerData(
        name.lower(), name, parallax=(0.0, 0.0), lighting="none", entities=tuple(entities), **fields
    )


def _night() -> Entities:
    return (
        _wash("Night", -40, HORIZON + 42, "#070f2c", "#0d204c", "#183e70", "#33729a", "#74bfc0"),
        entity("Stars west", 240, 170, art("stars")),
        entity("Stars east", 1040, 170, art("stars"), scale=(-1.0, 1.0)),
        entity("Moonshine", *MOON, _halo(330.0, "#6fa8d0", 0.5, falloff=2.8)),
        entity("Cloud", 960, 190, art("cloud"), alpha=0.45),
        entity("High cloud", 560, 104, art("cloud"), alpha=0.25, scale=(-1.1, 0.8)),
    )


def _pine(name: str, x: float, y: float, size: float, variant: int, **fields: Any) -> EntityData:
    parts = art(f"pine-{variant % 3 + 1}", FOOT, **fields)
    return entity(name, round(x), round(y), parts, scale=sized(size))


def _far_shore(rng: Generator) -> list[EntityData]:
    places = np.arange(0, 1600, 8) + rng.normal(size=200) * 3
    pines = tuple(
        _pine(f"Far pine {n + 1}", x, HORIZON + size * 150, size, n)
        for n, x in enumerate(places)
        for size in [rng.uniform(0.7, 1.2) * (0.075 - 0.04 * np.cos((x - 850) * np.pi / 400))]
    )
    return [entity("Far pines", children=pines)]


def _lake() -> Entities:
    mist = Fog("#6fb0cc", 0.4, layers=2, speed=0.0, size=(1600.0, 60.0), wisps=0.9, wind=0.0)
    return (
        _wash("Water", HORIZON, 400, "#3f86a240", "#10294f20", "#0b1b3a90", "#0b1b3a"),
        entity("Moon on the water", MOON[0], 440, art("glitter", (0.5, 0.0)), alpha=0.3),
        entity("Low mist", 780, 575, {"fog": mist}),
    )


def _headlands(rng: Generator) -> list[EntityData]:
    pines = []
    for n, x in enumerate(np.arange(1040, 2240, 27) + rng.normal(size=45) * 8):
        size = min(0.62, 0.16 + min(x - 1030, 2250 - x) / 620) * rng.uniform(0.72, 1.1)
        pines.append(_pine(f"Pine {n + 1}", x % 1600, 575 + size * 70, size, n))
    return [entity("Pines", children=tuple(pines))]


def _trees() -> Entities:
    places = (
        (-330, 1.1),
        (-180, 0.9),
        (150, 0.86),
        (10, 1.2),
        (438, 0.68),
        (1160, 0.74),
        (1262, 1.14),
        (1420, 0.9),
        (1580, 1.15),
    )
    return tuple(
        _pine(f"Tall pine {n + 1}", x, 606, size, n, normal_map="auto", relief=Relief(3.0, 0.35))
        for n, (x, size) in enumerate(places)
    )


def _clearing() -> Entities:
    def lamp(
        name: str, x: float, y: float, radius: float, color: str, intensity: float
    ) -> EntityData:
        halo = entity(f"{name} halo", components=_halo(radius * 0.4, color, 0.3))
        light = Light(radius, color, intensity, shadow_softness=6.0, height=40.0)
        return entity(name, x, y, {"light": light}, children=(halo,))

    def rock(name: str, x: float, y: float, size: float, flipped: bool = False) -> EntityData:
        outline = (
            (-43.0, -6.0),
            (-36.0, -32.0),
            (-15.0, -51.0),
            (12.0, -54.0),
            (34.0, -36.0),
            (43.0, -6.0),
        )
        parts = _raised("rock", bevel=14.0) | {
            "occluder": Occluder(points=outline, height=22 * size)
        }
        return entity(name, x, y, parts, scale=sized(size, flipped))

    def mushrooms(name: str, x: float, y: float) -> EntityData:
        glow = lamp(f"{name} light", 0, -22, 130.0, "#4fd0ff", 0.9)
        return entity(
            name, x, y, art("mushrooms", FOOT) | {"emission": Emission(0.9)}, children=(glow,)
        )

    windows = (
        lamp("Window", -85, -64, 170.0, WARM, 0.8),
        lamp("Side window", 73, -64, 210.0, WARM, 0.8),
        lamp("Attic window", -54, -133, 70.0, WARM, 0.6),
    )
    moonlight = Light(color="#7fb0f0", intensity=0.27, kind="sun", elevation=20.0, shadows=False)
    cabin = _raised("cabin") | {"emission": Emission(1.2, "art/cabin-windows.png")}
    return (
        entity("Moonlight", 1040, 90, {"light": moonlight}, rotation=135.0),
        entity(
            "Bank",
            -640,
            566,
            _raised("bank", (0.0, 0.0), detail=0.25, size=(2560.0, 220.0), fill="repeat"),
        ),
        entity("Cabin", 300, 624, cabin, children=windows),
        entity("Door", 275, 624, {"marker": Marker(type="exit")}),
        rock("Boulder", 970, 630, 1.0),
        rock("Stone", 790, 694, 0.5, True),
        rock("Pebble", 600, 690, 0.42),
        mushrooms("Mushrooms", 1000, 686),
        mushrooms("Toadstools", 1106, 628),
    )


def _life() -> Entities:
    flame = Light(
        300.0, "#ffa040", 1.5, falloff=1.35, shadow_softness=22.0, flicker=Flicker(0.1), height=60.0
    )
    lights = (
        entity("Flame", 0, 23, {"light": flame}),
        entity("Flame halo", 0, 23, _halo(120.0, WARM, 0.42, falloff=3.0)),
    )
    swing = moving(1.6, "pingpong", "sine", rotation=(-9, 11))
    glass = art("lantern", (0.5, 0.0)) | {"emission": Emission()}
    lantern = entity("Lantern", 35, -112, glass | swing, children=lights)
    smoke = Particles(
        max_particles=14,
        lifespan=4.5,
        angle=-84.0,
        angle_variance=9.0,
        speed=20.0,
        gravity=(3.5, 0.0),
        start_size=14.0,
        end_size=52.0,
        start_alpha=0.4,
        prewarm=True,
    )
    return (
        entity("Smoke", 359, 404, {"particles": smoke}),
        entity("Fern", 492, 622, art("fern", FOOT) | _wind(0.04), scale=sized(0.36)),
        entity("Fern by the water", 1050, 614, art("fern", FOOT) | _wind(0.04), scale=sized(0.36)),
        entity("Reeds", 560, 610, art("reeds", FOOT) | _wind(0.16), scale=sized(0.7)),
        entity("Tall reeds", 930, 612, art("reeds", FOOT) | _wind(0.16), scale=sized(0.85, True)),
        entity("Wanderer", 670, 658, art("wanderer", FOOT), children=(lantern,)),
    )


def _fireflies(rng: Generator) -> Entities:
    flies = []
    for n in range(26):
        home = rng.uniform((450, 540), (1030, 680))
        way = [home, *(home + rng.normal(size=(3, 2)) * (30, 16)), home]
        shine = [*np.roll([1, 0.25, 0.9, 0.5], n), np.roll([1, 0.25, 0.9, 0.5], n)[0]]
        flight = moving(int(rng.integers(8, 14)), ease="sine", position=np.rint(way), alpha=shine)
        scale = sized(rng.uniform(0.4, 0.85))
        flies.append(
            entity(
                f"Firefly {n + 1}",
                round(home[0]),
                round(home[1]),
                art("spark") | {"emission": Emission()} | flight,
                scale=scale,
                tint="#d0ff50",
            )
        )
    return tuple(flies)


def _foreground() -> Entities:
    places = (
        (-420, 1.3),
        (-130, 1.1),
        (90, 1.25),
        (330, 0.62),
        (1010, 0.5),
        (1220, 1.1),
        (1640, 1.3),
    )
    return tuple(
        entity(
            f"Near fern {n + 1}",
            x,
            765,
            art("fern", FOOT),
            scale=sized(size, n % 2 == 1),
            tint="#708090",
        )
        for n, (x, size) in enumerate(places)
    )
