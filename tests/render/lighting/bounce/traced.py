"""Bounced light by brute force: many rays from each pixel, with no probes, patches or sectors."""

from typing import NamedTuple

import numpy as np

from render.lighting.bounce.picture import bounce_picture
from render.scene import Light, LightMap, Occluder, Shape, parse_color
from render.view import View, Window
from tests.render.lighting.reference import box_corners, entity, night

REACH = 256.0
SIZE = 256, 192


class Wall(NamedTuple):
    """A box of one colour."""

    x: float
    y: float
    width: float
    height: float
    color: str = "#ffffff"
    rotation: float = 0.0

    def entity(self, name, **components):
        components.setdefault("occluder", Occluder(size=self[2:4]))
        components = {key: value for key, value in components.items() if value}
        shape = Shape(size=self[2:4], fill=self.color)
        return entity(name, self.x, self.y, rotation=self.rotation, shape=shape, **components)

    @property
    def corners(self):
        return box_corners(*self[:4], self.rotation)


def bouncing(*entities, bounce=1.0, **settings):
    return night(*entities, light_map=LightMap(bounce=bounce), **settings)


def bounced(engine, window=(0, 0, 1), size=SIZE, layer="main"):
    world, renderer = engine.world, engine.renderer
    view, lights = View(world, size, Window(*window)), renderer.prepared(world).lights
    return bounce_picture(renderer.encoder, lights, view, world.layer(layer))


def _cross(a, b):
    return (a.conj() * b).imag


def first_hits(origins, rays, walls):
    """How many of its lengths each ray goes, the wall that it meets, and that side's normal."""
    shape = np.broadcast_shapes(np.shape(origins), np.shape(rays))
    nearest, which, normal = np.full(shape, np.inf), np.zeros(shape, int), np.zeros(shape, complex)
    for index, wall in enumerate(walls):
        for start, end in zip(wall.corners, np.roll(wall.corners, -1), strict=True):
            with np.errstate(all="ignore"):
                turn = _cross(rays, end - start)
                far, along = (
                    _cross(start - origins, end - start) / turn,
                    _cross(start - origins, rays) / turn,
                )
            hit = (far > 0) & (far < nearest) & (along >= 0) & (along <= 1)
            nearest[hit], which[hit] = far[hit], index
            normal[hit] = (end - start) * -1j / abs(end - start)
    return nearest, which, normal


def from_walls(points, walls, lamp, light: Light, rays=720):
    """[point, RGB]: twice the mean, over all directions, of the lit wall that is seen there."""
    ways = np.exp(2j * np.pi * (np.arange(rays) + 0.5) / rays)
    far, which, normal = first_hits(points[:, None], ways, walls)
    far = far.clip(max=REACH)
    before = points[:, None] + far * ways + 6 * normal
    power = np.clip(1 - np.abs(before - lamp) / light.radius, 0, 1) ** light.falloff
    power *= first_hits(np.array(lamp), before - lamp, walls)[0] > 1
    power *= (1 - (far / REACH) ** 2) ** 2
    colors = np.array([parse_color(wall.color)[:3] for wall in walls])[which]
    return (
        2
        * light.intensity
        * np.array(parse_color(light.color)[:3])
        * (colors * power[..., None]).mean(1)
    )


def from_emission(points, art: Wall, amount, walls):
    """[point, RGB]: the sum over each of the art's pixels that the point sees."""
    down, across = np.mgrid[: art.height, : art.width] + 0.5
    away = (art.corners[0] + across + 1j * down).ravel() - points[:, None]
    distance = np.hypot(np.abs(away), REACH / 32)
    seen = first_hits(points[:, None], away, walls)[0] > 1
    share = seen * np.clip(1 - distance / REACH, 0, 1) ** 2 / (8 * np.pi * distance)
    total = amount * share.sum(1)[:, None] * parse_color(art.color)[:3]
    return total / (1 + total.max(1, keepdims=True))


def open_floor(walls, step=7):
    """Pixels all over the picture that are not in or at a wall: their places, and an index."""
    rows, columns = np.mgrid[2 : SIZE[1] : step, 2 : SIZE[0] : step].reshape(2, -1)
    points, free = columns + 1j * rows + (0.5 + 0.5j), np.ones(len(rows), bool)
    for x, y, width, height, _, rotation in walls:
        own = (points - complex(x, y)) * np.exp(-1j * np.radians(rotation))
        free &= (np.abs(own.real) > width / 2 + 4) | (np.abs(own.imag) > height / 2 + 4)
    return points[free], (rows[free], columns[free])
