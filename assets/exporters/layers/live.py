"""The units that are exported as sprites, so that they can still move."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from assets.exporters.baking import BakedImage, Baker, BakeRequest, BakeUnit
from assets.exporters.baking.rules import FLIPBOOK
from assets.exporters.entities import MOVING, free_id, stem_of
from assets.exporters.layers.atlas import AtlasPacker
from assets.exporters.layers.manifest import EntityRecord, FrameRecord, SpriteRecord
from assets.exporters.layers.particles import MAX_PARTICLES, ParticleLoop
from assets.exporters.report import APPROXIMATED, KEPT, rule
from render.art.drawable import Drawable
from render.art.pictures import Bitmap
from render.draw.pipes.sprite import FlipbookDrawable
from render.ecs.rows import as_rows
from render.geometry import Affine
from render.scene import CONTINUOUS, Layer, Rgba8
from render.segments.plan import resolve

MAX_LIT_SPRITES = 500
"""In one layer: sprites that get a frame of their own, for their light and filters."""
_MAX_STILL_SPRITE_SIDE = 1024
"""A still unit with a longer side, in pixels, is baked, even on a live layer."""


class LiveSprites:
    """Chooses the units that are exported as sprites instead of baked, and makes their frames."""

    def __init__(self, baker: Baker) -> None:
        self._baker, self.atlas = baker, AtlasPacker()
        self.rows: list[int] = []
        self.emitters: dict[int, Any] = {}
        self.particles: dict[str, EntityRecord] = {}
        self._baked: dict[int, list[BakedImage]] = {}
        world, ids = baker.world, [layer.id for layer in baker.layers]
        self._live_layers = {
            layer_id
            for segment in resolve(baker.settings.plan, ids).segments
            for layer_id in ids[segment.begin : segment.end]
            if segment.strategy == CONTINUOUS
        }
        movers = [
            row
            for row in baker.roots
            for track in world.component(row, "animation").tracks
            if track.field.partition(".")[0] in MOVING and len(track.keys) > 1
        ]
        roots = np.union1d(as_rows(movers), world.store("script").rows())
        self._moving = set(world.tree.with_descendants(roots).tolist() if len(roots) else ())
        self._bounds = baker.renderer.bounds(world).copy()

    def among(self, layer: Layer) -> set[int]:
        """The rows of the layer's units that become sprites."""
        units = self._baker.units[layer.id]
        rows = {
            unit.row
            for unit in units
            if unit.row in self._moving
            or isinstance(unit.drawable, FlipbookDrawable)
            or unit.parts & {"particles", "video"}
        }
        if layer.id in self._live_layers:
            planned = [unit for unit in units if unit.plain or not self._is_scenery(unit)]
            if sum(not self._needs_no_baking(layer, unit) for unit in planned) <= MAX_LIT_SPRITES:
                rows |= {unit.row for unit in planned}
        return rows

    def sprites(self, layer: Layer, units: list[BakeUnit]) -> list[SpriteRecord]:
        baker, sprites = self._baker, []
        crowded = sum(unit.plain for unit in units) > MAX_LIT_SPRITES
        if not crowded:
            self._bake_together(layer, units)
        for unit in units:
            self.rows.append(unit.row)
            if unit.parts == {"particles"}:
                sprites += self._emitted(layer, unit)
                continue
            unbaked = self._needs_no_baking(layer, unit)
            if crowded and unit.plain and not unbaked:
                job = baker.job
                job.note(
                    f'Approximated: layer "{layer.name or layer.id}" has over {MAX_LIT_SPRITES} '
                    "moving sprites, so they are neither lit nor filtered."
                )
            frames = self._frames(layer, unit, unbaked or (crowded and unit.plain))
            once = isinstance(unit.drawable, FlipbookDrawable) and unit.drawable.once
            if frames:
                sprites.append(
                    SpriteRecord(entity=baker.world.ids[unit.row], frames=frames, once=once)
                )
        baker.report_baked(units)
        baker.report_baked(
            [unit for unit in units if isinstance(unit.drawable, FlipbookDrawable)], _FLIPPING
        )
        playing = as_rows([unit.row for unit in units if "video" in unit.parts])
        baker.report.add_entities(baker.ids(playing), _PLAYING)
        if layer.filters:
            apart = rule(APPROXIMATED, "filters*", "each live sprite is filtered by itself")
            baker.report.add(("layer", layer.id), apart)
        return sprites

    def _bake_together(self, layer: Layer, units: list[BakeUnit]) -> None:
        """Not the tinted or flat ones: undoing that for one may change the light on the others."""
        baker = self._baker
        colors = baker.world.placement().color
        bare = [
            unit
            for unit in units
            if not self._needs_no_baking(layer, unit)
            and colors[unit.row].min() == 1
            and baker.world.matrix(unit.row).determinant
        ]
        if len(bare) > 1:
            with baker.untinted(layer):
                self._baked |= baker.bake_each(layer, bare)

    def _is_scenery(self, unit: BakeUnit) -> bool:
        x0, y0, x1, y1 = self._bounds[:, unit.row]
        return (
            bool(unit.parts & {"tileMap", "fog"}) or max(x1 - x0, y1 - y0) > _MAX_STILL_SPRITE_SIDE
        )

    def _needs_no_baking(self, layer: Layer, unit: BakeUnit) -> bool:
        """Whether an engine that samples the art itself gets the same picture."""
        baker, stage = self._baker, self._baker.settings.stage
        if not unit.plain or layer.filters or baker.is_lit(layer) or baker.is_graded(layer):
            return False
        assert unit.drawable and unit.drawable.stamp
        matrix = baker.world.matrix(unit.row) @ _from_pixels(unit.drawable)
        shrunk = stage.mipmaps and stage.sampling == "linear" and 0 < min(matrix.stretch) < 0.5
        return unit.drawable.stamp.picture.sampling in (None, stage.sampling) and not shrunk

    def _frames(self, layer: Layer, unit: BakeUnit, unbaked: bool) -> list[FrameRecord]:
        baker, drawable = self._baker, unit.drawable
        stills: list[Any] = [drawable]
        ends: list[Any] = [None]
        if isinstance(drawable, FlipbookDrawable):
            stills, ends = drawable.stills, drawable.ends
        world, frames = baker.world, []
        name = world.evaluated["name"][unit.row] or world.ids[unit.row]
        for still, start, end in zip(stills, [0, *ends], ends, strict=False):
            if unbaked:
                sprite = baker.component(unit.row, "sprite")
                name = sprite.frame or stem_of(sprite.image)
                pixels, matrix = still.stamp.picture.straight, _from_pixels(still)
            else:
                pixels, matrix = self._baked_frame(layer, unit, start)
            rounded = tuple(round(number, 6) + 0 for number in matrix)
            frames.append(
                FrameRecord(frame=self.atlas.add(name, pixels), matrix=rounded, until=end)
            )
        return frames

    def _baked_frame(self, layer: Layer, unit: BakeUnit, time: float) -> tuple[Rgba8, Affine]:
        """With the matrix from its pixels to the entity."""
        baker, images = self._baker, self._baked.pop(unit.row, None)
        with baker.untinted(layer, unit.row) if images is None else nullcontext():
            if images is None:
                images = baker.bake(BakeRequest([layer], [unit], unit.blend), time, whole=True)
            to_entity = baker.matrix(layer, unit.row).inverted()
        pixels, x, y = images[0] if images else (np.zeros((1, 1, 4), np.uint8), 0, 0)
        return pixels, to_entity @ Affine(tx=x, ty=y)

    def _emitted(self, layer: Layer, unit: BakeUnit) -> list[SpriteRecord]:
        baker, emitter = self._baker, self._baker.world.ids[unit.row]
        self.emitters[unit.row] = settings = baker.component(unit.row, "particles")
        loop = ParticleLoop(baker, unit.row, settings)
        height, width = loop.pixels.shape[:2]
        name = self.atlas.add(stem_of(settings.image) or "dot", loop.pixels)
        frames = [FrameRecord(frame=name, matrix=(1 / width, 0, 0, 1 / height, -0.5, -0.5))]
        sprites = []
        for number, particle in enumerate(loop.particles(emitter, self._light_on(layer, unit))):
            particle_id = free_id(f"{emitter}/{number}", baker.world)
            self.particles[particle_id] = particle
            sprites.append(SpriteRecord(entity=particle_id, frames=frames))
        why = (
            f"one lifetime of at most {MAX_PARTICLES:,} particles loops; they follow the "
            "emitter, share one colour of light, and have no filter of their layer"
        )
        baker.report_baked([unit], rule(APPROXIMATED, "particles*", why))
        return sprites

    def _light_on(self, layer: Layer, unit: BakeUnit) -> np.ndarray:
        """The mean factor by which light and filters scale each channel of the particles."""
        baker, settings = self._baker, self.emitters[unit.row]
        if not (baker.is_lit(layer) or baker.is_graded(layer)):
            return np.ones(3)
        time, sums = 0 if settings.prewarm else settings.lifespan / 2, []
        for finished in (True, False):
            images = baker.bake(BakeRequest([layer], [unit], unit.blend, finished, finished), time)
            parts = (baked.pixels.reshape(-1, 4).astype(float) for baked in images)
            sums.append(sum((part[:, 3] @ part[:, :3] for part in parts), np.ones(3)))
        light: np.ndarray = sums[0] / sums[1]
        return light


_FLIPPING = rule(KEPT, FLIPBOOK)
_PLAYING = rule(
    APPROXIMATED, "video*", "its sprite is the first frame; the file has no light or filter"
)


def _from_pixels(drawable: Drawable) -> Affine:
    assert drawable.stamp and isinstance(drawable.stamp.picture, Bitmap)
    return drawable.stamp.placement @ Affine.onto(drawable.stamp.picture.box).inverted()
