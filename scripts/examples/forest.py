"""A lit parallax night forest."""

import numpy as np

from multiplane.scene import (
    Ambient,
    Blur,
    Flicker,
    Gradient,
    Haze,
    LayerData,
    Light,
    Look,
    Marker,
    Occluder,
    Particles,
    Post,
    Scene,
    Shape,
    Stage,
    Stop,
)
from scripts.examples.parts import FOOT, art, entity, moving, plan, sized

WARM, HORIZON = "#ffb05a", 484


def scene():
    rng = np.random.default_rng(7)
    return Scene(
        stage=Stage(background="#081230"),
        ambient=Ambient(0.8, "#203f78"),
        post=Post("forest_night", vignette=0.42, grain=0.012, glow=0.3, brightness=0.0),
        looks=(
            Look("blood moon", Ambient(0.85, "#40182c"), post=Post("bloodmoon")),
            Look("first light", Ambient(0.45, "#8a6a8c"), post=Post("dream")),
        ),
        plan=plan("life", "foreground"),
        layers=(
            _sky(),
            _backdrop(
                "Mountains", 0.1, [entity("Range", 0, HORIZON, art("mountains", (0.0, 1.0)))]
            ),
            _backdrop(
                "Far shore", 0.2, _far_shore(rng), filters=(Haze(color="#27608a", amount=0.82),)
            ),
            _lake(),
            _backdrop(
                "Headlands",
                0.5,
                _headlands(rng),
                filters=(Haze(color="#173f5f", amount=0.78), Blur(radius=(0.8, 0.8))),
            ),
            _backdrop("Mist", 0.65, [_mist("Low mist", 545, 130, 0.42)]),
            LayerData("trees", "Trees", lighting="noShadows", entities=_trees()),
            LayerData("clearing", "Clearing", entities=_clearing()),
            LayerData("life", "Life", entities=_life()),
            LayerData(
                "fireflies", "Fireflies", blend="add", lighting="none", entities=_fireflies(rng)
            ),
            LayerData(
                "foreground",
                "Foreground",
                parallax=(1.5, 1.2),
                lighting="none",
                tint="#1a3058",
                filters=(Blur(radius=(3.5, 3.5)),),
                entities=_foreground(),
            ),
        ),
    )


def _backdrop(name, parallax, entities, **fields):
    return LayerData(
        name.lower().replace(" ", "-"),
        name,
        parallax=(parallax, 0.6),
        repeat=(1600.0, 0.0),
        lighting="none",
        entities=tuple(entities),
        **fields,
    )


def _wash(name, top, height, *colors):
    stops = tuple(Stop(round(n / (len(colors) - 1), 2), color) for n, color in enumerate(colors))
    shape = Shape(size=(1600.0, float(height)), fill=Gradient(stops), anchor=(0.0, 0.0))
    return entity(name, -160, top, {"shape": shape})


def _mist(name, y, height, alpha):
    return entity(name, 0, y, art("mist", (0.0, 0.5), size=(1600.0, float(height))), alpha=alpha)


def _halo(radius, color, intensity, **fields):
    return {"light": Light(radius, color, intensity, mode="glow", shadows=False, **fields)}


def _sky():
    entities = (
        _wash("Night", -40, 600, "#081230", "#0f2450", "#1c4676", "#3a7fa0", "#74bfc0"),
        entity("Stars west", 240, 190, art("stars")),
        entity("Stars east", 1040, 190, art("stars"), scale=(-1.0, 1.0)),
        entity("Moonshine", 850, 168, _halo(420.0, "#6fa8d0", 0.5, falloff=2.6)),
        entity("Moon", 850, 168, art("moon")),
        entity("Cloud", 960, 222, art("cloud"), alpha=0.6),
        entity("High cloud", 560, 124, art("cloud"), alpha=0.25, scale=(-1.1, 0.8)),
    )
    return LayerData("sky", "Sky", parallax=(0.0, 0.0), lighting="none", entities=entities)


def _pine(name, x, y, size, variant, **fields):
    scale = sized(size)
    return entity(
        name, round(x), round(y), art(f"pine-{variant % 3 + 1}", FOOT), scale=scale, **fields
    )


def _far_shore(rng):
    places = np.arange(0, 1600, 11) + rng.normal(size=146) * 4
    pines = tuple(
        _pine(f"Far pine {n + 1}", x, HORIZON + 14, size, n)
        for n, x in enumerate(places)
        for size in [rng.uniform(0.7, 1.2) * (0.115 + 0.05 * np.cos((x - 250) * np.pi / 533.3))]
    )
    return [entity("Far pines", children=pines)]


def _lake():
    entities = (
        _wash("Water", HORIZON, 300, "#3f86a2", "#1d4e78", "#10294f", "#0b1b3a"),
        entity("Moon on the water", 850, HORIZON + 2, art("glitter", (0.5, 0.0))),
        _mist("Shore mist", HORIZON - 2, 56, 0.7),
    )
    return LayerData("lake", "Lake", parallax=(0.0, 0.6), lighting="none", entities=entities)


def _headlands(rng):
    pines = []
    for n, x in enumerate(np.arange(1040, 2240, 27) + rng.normal(size=45) * 8):
        size = min(0.62, 0.16 + min(x - 1030, 2250 - x) / 620) * rng.uniform(0.72, 1.1)
        pines.append(_pine(f"Pine {n + 1}", x % 1600, 575 + size * 70, size, n))
    return [entity("Pines", children=tuple(pines))]


def _trees():
    places = (
        (-330, 1.1),
        (-180, 0.9),
        (150, 0.86),
        (10, 1.2),
        (438, 0.68),
        (1130, 0.74),
        (1262, 1.14),
        (1420, 0.9),
        (1580, 1.15),
    )
    return tuple(_pine(f"Tall pine {n + 1}", x, 606, size, n) for n, (x, size) in enumerate(places))


def _clearing():
    def lamp(name, x, y, radius, color, intensity):
        halo = entity(f"{name} halo", components=_halo(radius * 0.4, color, 0.3))
        light = Light(radius, color, intensity, shadow_softness=6.0, layers="all")
        return entity(name, x, y, {"light": light}, children=(halo,))

    def rock(name, x, y, size, flipped=False):
        outline = (
            (-43.0, -6.0),
            (-36.0, -32.0),
            (-15.0, -51.0),
            (12.0, -54.0),
            (34.0, -36.0),
            (43.0, -6.0),
        )
        parts = art("rock", FOOT) | {"occluder": Occluder(points=outline)}
        return entity(name, x, y, parts, scale=sized(size, flipped))

    def mushrooms(name, x, y):
        glow = lamp(f"{name} light", 0, -22, 130.0, "#4fd0ff", 0.9)
        return entity(name, x, y, art("mushrooms", FOOT), children=(glow,))

    windows = (
        lamp("Window", -85, -64, 170.0, WARM, 1.15),
        lamp("Side window", 73, -64, 210.0, WARM, 1.15),
        lamp("Attic window", -54, -133, 70.0, WARM, 0.9),
    )
    return (
        entity("Bank", -640, 556, art("bank", (0.0, 0.0), size=(2560.0, 220.0), fill="repeat")),
        entity("Cabin", 300, 618, art("cabin", FOOT), children=windows),
        entity("Door", 275, 618, {"marker": Marker(type="exit")}),
        entity("Fern", 492, 612, art("fern", FOOT), scale=sized(0.36)),
        entity("Fern by the water", 1030, 604, art("fern", FOOT), scale=sized(0.42, True)),
        rock("Boulder", 930, 622, 1.0),
        rock("Stone", 790, 684, 0.5, True),
        rock("Pebble", 600, 680, 0.42),
        mushrooms("Mushrooms", 1000, 676),
        mushrooms("Toadstools", 1096, 618),
    )


def _life():
    flame = Light(
        420.0, WARM, 1.7, falloff=1.9, shadow_softness=22.0, flicker=Flicker(0.1), layers="all"
    )
    lights = (
        entity("Flame", 0, 23, {"light": flame}),
        entity("Flame halo", 0, 23, _halo(120.0, WARM, 0.42, falloff=3.0)),
    )
    swing = moving(1.6, "pingpong", "sine", rotation=(-9, 11))
    lantern = entity("Lantern", 35, -112, art("lantern", (0.5, 0.0)) | swing, children=lights)
    smoke = Particles(
        max_particles=26,
        lifespan=7.0,
        angle=-84.0,
        angle_variance=9.0,
        speed=20.0,
        gravity=(3.5, 0.0),
        start_size=16.0,
        end_size=90.0,
        start_alpha=0.4,
        prewarm=True,
    )
    return (
        entity("Smoke", 359, 398, {"particles": smoke}),
        entity("Wanderer", 670, 648, art("wanderer", FOOT), children=(lantern,)),
    )


def _fireflies(rng):
    flies = []
    for n in range(26):
        home = rng.uniform((60, 450), (1240, 680))
        way = [home, *(home + rng.normal(size=(3, 2)) * (30, 16)), home]
        shine = [*np.roll([1, 0.25, 0.9, 0.5], n), np.roll([1, 0.25, 0.9, 0.5], n)[0]]
        flight = moving(int(rng.integers(8, 14)), ease="sine", position=np.rint(way), alpha=shine)
        scale = sized(rng.uniform(0.55, 1.1))
        flies.append(
            entity(
                f"Firefly {n + 1}",
                *np.rint(home),
                art("spark") | flight,
                scale=scale,
                tint="#e4ff8a",
            )
        )
    return tuple(flies)


def _foreground():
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
        entity(f"Near fern {n + 1}", x, 765, art("fern", FOOT), scale=sized(size, n % 2 == 1))
        for n, (x, size) in enumerate(places)
    )
