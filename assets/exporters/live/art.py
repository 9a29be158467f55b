"""What one entity draws: its drawables as the model's art."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from assets.exporters.entities import stem_of
from assets.exporters.live import model
from assets.exporters.live.compilation import Compilation
from assets.exporters.live.emitters import emitter_of, largest_size
from assets.exporters.live.fog import bank
from assets.exporters.live.glsl import Untranslatable
from assets.exporters.live.pictures import Raster
from assets.exporters.live.rasters import Rasteriser, Usage
from assets.exporters.live.sprite_shaders import sprite_program
from assets.exporters.live.stills import baked, can_bake, holding, in_place
from assets.exporters.live.tiles import tiles_of
from assets.exporters.live.tracks import Clock, Timeline, Values, flat, tabulated_values
from render.art.drawable import Drawable, DrawableStack, Host, Quads, Stamp, Triangles
from render.art.pictures import LivePicture
from render.draw.pipes import PIPES
from render.draw.pipes.fixed import StaticDrawable
from render.draw.pipes.model import ModelDrawable
from render.draw.pipes.particles import ParticleDrawable
from render.draw.pipes.sprite import FlipbookDrawable
from render.draw.pipes.tile_map import TileMapDrawable
from render.draw.pipes.video import VideoDrawable
from render.geometry import EVERYWHERE, Affine, Box
from render.lighting.fog import FogBank
from render.lighting.glow import GlowDrawable
from render.scene import NEGLIGIBLE, EntityData, LayerData, parse_color
from render.scene.cycles import whole_cycles

AnyArt = model.Sprite | model.Mesh | model.Tiles | model.Emitter | model.Patch | model.Glow
_MOST_QUADS = 4096
_SMALLEST_BACKDROP = 1 << 18
"""In pixels."""
_FRAME_RATE, _MOST_FRAMES, _FLIPBOOK_PIXELS = 60, 600, 1 << 23
"""For a model's animation and for keyframes on a shape or a text, which become flipbooks."""
_SMOOTH_RATE = 24


class Subject(NamedTuple):
    """An entity, with what it has from its ancestors."""

    entity: EntityData
    row: int
    layer: LayerData
    timeline: Timeline[EntityData]
    blend: str
    scale: float
    """As `Usage` has it."""
    motion: Clock
    """Of the slowest motion among it and its ancestors."""

    @property
    def title(self) -> str:
        return f'"{self.entity.name or self.entity.id}"'

    def component_at(self, name: str, time: float) -> Any:
        return self.timeline.at(time).components[name]


class ArtCompiler:
    """Turns each entity's drawables into art. What has no form of its own there is baked."""

    def __init__(self, work: Compilation) -> None:
        self._work, self._items = work, work.content.items
        self._rasteriser = Rasteriser(work.pictures, work.job.scene.stage)
        self._shared: dict[tuple[Drawable, Usage, str], AnyArt] = {}

    def of(self, subject: Subject) -> list[AnyArt]:
        """Entities that show the same sprite get the same object, so nothing may change it."""
        if (drawable := self._items.drawable(subject.row) or self._later(subject)) is None:
            return []
        if not _is_plain_sprite(subject, drawable):
            return self._made(subject, drawable)
        key = drawable, self._usage(subject, drawable), subject.blend
        if key in self._shared:
            return [self._shared[key]]
        if len(found := self._made(subject, drawable)) == 1:
            self._shared[key] = found[0]
        return found

    def _later(self, subject: Subject) -> Drawable | None:
        """The largest picture of a shape or a text that has none at first, as its keys go on."""
        drawables = (
            PIPES[name](subject.component_at(name, time), self._work.resources)
            for name in filter(subject.timeline.moves, ("shape", "text"))
            for time in subject.timeline.clock(name).times
        )
        return max(filter(None, drawables), key=partial(_pixels, subject=subject), default=None)

    def _made(self, subject: Subject, drawable: Drawable) -> list[AnyArt]:
        found: list[AnyArt] = []
        members = drawable.members if isinstance(drawable, DrawableStack) else [drawable]
        for member in members:
            for art in self._member(subject, member):
                art.blend = member.blend or subject.blend
                found.append(art)
        if "shader" in subject.entity.components:
            self._shade(subject, found)
        return found

    def _usage(self, subject: Subject, drawable: Drawable) -> Usage:
        components, masks = subject.entity.components, self._items.emitters.masks
        image = next(filter(None, (getattr(c, "image", "") for c in components.values())), "")
        name = stem_of(image) or subject.entity.name
        emission = masks[subject.row] if subject.row < len(masks) else None
        return Usage(name, subject.scale, drawable.normals, emission, "shader" in components)

    def _member(self, subject: Subject, drawable: Drawable) -> Iterator[AnyArt]:
        work, usage, timeline = self._work, self._usage(subject, drawable), subject.timeline
        if isinstance(drawable, TileMapDrawable):
            tile_map = work.world.component(subject.row, "tileMap")
            if timeline.moves("tileMap"):
                work.ignores_keys(f"grid of {subject.title}")
            yield tiles_of(tile_map, work.resources, self._rasteriser, usage._replace(alone=False))
        elif isinstance(drawable, ParticleDrawable):
            width, height = drawable.picture.box.size
            clocks = timeline.clock("particles"), subject.motion
            settings_at = partial(subject.component_at, "particles")
            widest = max(largest_size(settings_at(time)) for time in clocks[0].times)
            raster = self._rasteriser.raster(drawable.picture, usage, widest)
            picture = work.pictures.whole(usage.name, raster)
            yield emitter_of(work, subject.row, settings_at, clocks, picture, height / width)
        elif isinstance(drawable, FogBank):
            yield bank(work.materials, partial(subject.component_at, "fog"), timeline.clock("fog"))
        elif isinstance(drawable, GlowDrawable):
            yield from self._glow(subject, usage)
        elif isinstance(drawable, VideoDrawable):
            yield self._video(subject, drawable, usage)
        elif (triangles := _triangles_of(drawable)) is not None:
            yield self._mesh(subject, triangles, usage)
        elif flipbook := self._flipbook(subject, drawable, usage):
            yield flipbook
        else:
            if drawable.timed or timeline.moves(*PIPES.keys() - {"particles"}):
                work.job.note(f"Approximated: The picture of {subject.title} stands still.")
            yield from self._still(subject, drawable, usage)

    def _glow(self, subject: Subject, usage: Usage) -> Iterator[AnyArt]:
        light = self._work.world.component(subject.row, "light")
        if light.mode == "glow" and not (light.punch and subject.layer.space == "world"):
            yield model.Glow()
        if light.core and light.area:
            (width, height), (*color, alpha) = light.area, parse_color(light.color)
            lit = np.multiply(color, alpha * light.intensity).tolist()
            yield self._plain(usage, (*lit, 1), Box.of(-width / 2, -height / 2, width, height))

    def _video(self, subject: Subject, drawable: Drawable, usage: Usage) -> model.Sprite:
        work, video = self._work, self._work.world.component(subject.row, "video")
        if subject.timeline.moves("video.start"):
            work.ignores_keys(f"start of the video of {subject.title}")
        playback = work.playback(video.file, video.start, video.loop)
        usage = usage._replace(name=stem_of(video.file), alone=True, video=playback)
        if not (clock := subject.timeline.clock("video.size", "video.anchor")).end:
            return model.Sprite(frames=self._frames(drawable, usage) or [])
        # All frames show one picture, so that a player decodes the video once.
        stills, ends = self._sampled(subject, "video", drawable, clock)
        places = [still.stamp.placement for still in stills if still.stamp]
        largest = max(range(len(places)), key=lambda index: abs(places[index].determinant))
        frames = []
        for frame in self._frames(stills[largest], usage) or ():
            to_unit = Affine(1 / frame.region[2], 0, 0, 1 / frame.region[3])
            frames += [
                replace(frame, matrix=flat(place @ to_unit), until=round(end, 7))
                for place, end in zip(places, ends, strict=True)
            ]
        return model.Sprite(frames=frames, once=clock.loop is None)

    def _plain(self, usage: Usage, color: tuple[float, ...], box: Box) -> model.Sprite:
        texel = np.rint(np.clip(color, 0, 1) * 255).astype(np.uint8).reshape(1, 1, 4)
        frame = self._work.pictures.frame(usage.name, Raster(texel), Affine.onto(box), usage.alone)
        return model.Sprite(frames=[frame])

    def _filled(self, drawable: Drawable, usage: Usage) -> model.Sprite:
        """One texel of a plain shape's colour, over its bounds. Anything else is clear."""
        if drawable.solid is None:
            return self._plain(usage, (0,) * 4, Box(0, 0, 1, 1))
        *color, alpha = drawable.solid.color
        straight = (each / max(alpha, NEGLIGIBLE) for each in color)
        return self._plain(usage, (*straight, alpha), drawable.bounds)

    def _flipbook(self, subject: Subject, drawable: Drawable, usage: Usage) -> model.Sprite | None:
        """Of a sprite's own frames, or of a picture whose fields have keyframes."""
        own = [name for name in PIPES if name in subject.entity.components and name != "particles"]
        if isinstance(drawable, FlipbookDrawable):
            stills, ends, once = drawable.stills, drawable.ends, drawable.once
            if subject.timeline.moves("sprite"):
                self._work.job.note(f"Approximated: The flipbook {subject.title} keeps its size.")
        elif len(own) == 1 and (clock := subject.timeline.clock(*own)).end:
            stills, ends = self._sampled(subject, own[0], drawable, clock)
            once = clock.loop is None
        elif isinstance(drawable, ModelDrawable) and drawable.timed:
            stills, ends = self._poses(subject, drawable)
            once = not subject.entity.components["model"].loop
        else:
            return None
        # Smooth motion matters more than a picture that can be zoomed.
        usage = usage._replace(
            doubled=4 * len(stills) * _pixels(drawable, subject) <= _FLIPBOOK_PIXELS
        )
        frames, form = [], _form_of(stills, usage)
        for still, end in zip(stills, ends, strict=True):
            found = self._filled(still, usage).frames if form else self._frames(still, usage)
            if found is None or len(found) > 1:
                return None
            frames += found or self._filled(Drawable(), usage).frames
            frames[-1].until = round(end, 7)
        return model.Sprite(frames=frames, once=once, form=form)

    def _sampled(
        self, subject: Subject, name: str, first: Drawable, clock: Clock
    ) -> tuple[list[Drawable], list[float]]:
        count = self._frame_count(
            subject, clock.end, 1 if name in ("sprite", "video") else _pixels(first, subject)
        )
        stills: list[Drawable] = []
        ends, last = [], None
        for index in range(count + (clock.loop is None)):
            if (value := subject.component_at(name, clock.end * index / count)) != last:
                stills.append(PIPES[name](last := value, self._work.resources) or Drawable())
                ends.append(0.0)
            ends[-1] = clock.end * (index + 1) / count
        return stills, ends

    def _poses(self, subject: Subject, first: ModelDrawable) -> tuple[list[Drawable], list[float]]:
        """One lap of a model's animation. A frame shows the pose in the middle of its time."""
        work, settings = self._work, subject.entity.components["model"]
        lap = first.duration / abs(whole_cycles(settings.speed, settings.period, first.duration))
        count = self._frame_count(subject, lap, _pixels(first, subject))
        posed = PIPES["model"](settings, work.resources)
        assert posed is not None
        stills = []
        for index in range(count + (not settings.loop)):
            posed.advance(lap * (index + 0.5) / count, Host(work.world, subject.row))
            stills.append(Drawable(posed.stamp))
        return stills, [lap * (index + 1) / count for index in range(len(stills))]

    def _frame_count(self, subject: Subject, seconds: float, pixels: float) -> int:
        affordable = max(int(_FLIPBOOK_PIXELS / max(pixels, 1)), 8)
        count = min(math.ceil(seconds * _FRAME_RATE), affordable, _MOST_FRAMES)
        if (rate := count / seconds) < _SMOOTH_RATE:
            self._work.job.note(
                f"Approximated: {subject.title} moves in steps, with {rate:.2g} frames a second."
            )
        return count

    def _frames(self, drawable: Drawable, usage: Usage) -> list[model.Frame] | None:
        """None if it is more than plain quads."""
        known, stamps = self._work.resources.atlas.pictures, []
        for part in drawable.parts(EVERYWHERE):
            if not isinstance(part, Quads) or part.colors is not None or part.blend:
                return None
            crops = [()] * len(part.pictures) if part.crops is None else part.crops.T.tolist()
            for placement, index, crop in zip(part.placement.T, part.pictures, crops, strict=True):
                stamp = Stamp(known[int(index)], Affine(*placement.tolist()))
                stamps.append((stamp, Box(*crop or (0, 0, 1, 1))))
        if len(stamps) > _MOST_QUADS or any(isinstance(s.picture, LivePicture) for s, _ in stamps):
            return None
        drawn = (each for each in stamps if not each[0].picture.box.empty)
        return [f for stamp, crop in drawn for f in self._rasteriser.frames(stamp, usage, crop)]

    def _still(self, subject: Subject, drawable: Drawable, usage: Usage) -> Iterator[AnyArt]:
        if not usage.emission and self._is_backdrop(subject, drawable):
            yield self._filled(drawable, usage)
        elif form := _form_of([drawable], usage):
            yield replace(self._filled(drawable, usage), form=form)
        elif (frames := self._frames(drawable, usage)) is not None:
            yield from (model.Sprite(frames=[frame]) for frame in frames)
        else:
            yield from self._baked(subject, drawable, usage)

    def _is_backdrop(self, subject: Subject, drawable: Drawable) -> bool:
        """A large rectangle that is not turned. Soft edges would leave a seam where two meet."""
        if not drawable.solid or drawable.solid.form.oval:
            return False
        matrix = self._work.world.matrix(subject.row)
        upright = abs(matrix.b) + abs(matrix.c) <= NEGLIGIBLE
        large = _pixels(drawable, subject) >= _SMALLEST_BACKDROP
        return large and (upright or "shader" in subject.entity.components)

    def _mesh(self, subject: Subject, first: Triangles, usage: Usage) -> model.Mesh:
        work = self._work

        def values(time: float) -> Values:
            drawable = PIPES["mesh"](subject.component_at("mesh", time), work.resources)
            return _vertices(_triangles_of(drawable or Drawable()) or first)

        if subject.timeline.moves("mesh.relief"):
            work.ignores_keys(f"relief of {subject.title}")
        picture = work.pictures.whole(usage.name, self._rasteriser.raster(first.picture, usage))
        positions, uvs, colors = map(list, _vertices(first).values())
        mesh = model.Mesh(picture=picture, positions=positions, uvs=uvs, colors=colors)
        if (clock := subject.timeline.clock("mesh")).end:
            mesh.tracks = tabulated_values(values, clock)[1]
        return mesh

    def _baked(self, subject: Subject, drawable: Drawable, usage: Usage) -> list[model.Sprite]:
        work, entity = self._work, subject.entity
        matrix = work.world.matrix(subject.row)
        box = matrix.box(drawable.bounds).grown(1)
        if not can_bake(box) or abs(matrix.determinant) <= NEGLIGIBLE:
            work.job.note(f"Dropped: The picture of {subject.title} is too large, or has no size.")
            return []
        if str(getattr(entity.components.get("sprite"), "image", "")).startswith("view:"):
            work.job.note(f"Approximated: What {subject.title} shows of a view stands still.")
        elsewhere = {"clip", "mask", "shader", "light", "particles", "fog", "animation", "view"}
        own = {name: each for name, each in entity.components.items() if name not in elsewhere}
        alone = in_place(work, replace(entity, components=own, children=(), filters=()))
        return baked(work, usage.name, holding(subject.layer, [alone]), box, matrix.inverted())

    def _shade(self, subject: Subject, found: list[AnyArt]) -> None:
        work, clock = self._work, subject.timeline.clock("shader")
        shaders = [subject.component_at("shader", time) for time in clock.times]
        overhang = max(each.sway * (each.kind == "sway") for each in shaders)
        for art in found:
            if not isinstance(art, model.Sprite) or any(f.picture < 0 for f in art.frames):
                work.job.note(f"Dropped: {subject.title} has no shader; only sprites keep theirs.")
                continue
            quads = [Affine(*f.matrix) @ Affine.of(scale=f.region[2:]) for f in art.frames]
            in_layer = work.world.matrix(subject.row) @ quads[0]
            try:
                art.material = work.materials.timed(
                    lambda time, quad=in_layer: sprite_program(  # type: ignore[misc]
                        subject.component_at("shader", time), work.resources, quad, overhang
                    ),
                    clock,
                )
            except Untranslatable as error:
                work.untranslated(subject.title, str(error))
            for frame in art.frames:
                wider = Affine(1 + 2 * overhang, tx=-overhang * frame.region[2])
                frame.matrix = tuple(Affine(*frame.matrix) @ wider)


def _is_plain_sprite(subject: Subject, drawable: Drawable) -> bool:
    """Whether its art follows from the drawable alone, and not from the entity."""
    own = subject.entity.components
    if "sprite" not in own or "shader" in own or subject.timeline.moves("sprite"):
        return False
    return drawable.stamp is not None and not isinstance(drawable.stamp.picture, LivePicture)


def _form_of(stills: list[Drawable], usage: Usage) -> Literal["rect", "ellipse"] | None:
    """If all that show are of one plain form, and no shader or emission needs their pixels."""
    ovals = {each.solid and each.solid.form.oval for each in stills if not each.bounds.empty}
    if usage.alone or usage.emission or ovals not in ({True}, {False}):
        return None
    return "ellipse" if True in ovals else "rect"


def _triangles_of(drawable: Drawable) -> Triangles | None:
    """If it is a mesh."""
    parts = drawable.parts(EVERYWHERE) if isinstance(drawable, StaticDrawable) else ()
    return next((part for part in parts if isinstance(part, Triangles)), None)


def _vertices(mesh: Triangles) -> Values:
    return {name: flat(getattr(mesh, name).round(5)) for name in ("positions", "uvs", "colors")}


def _pixels(drawable: Drawable, subject: Subject) -> float:
    return math.prod(drawable.bounds.size) * subject.scale**2
