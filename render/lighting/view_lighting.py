"""The light of one view, on the projection's grid."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from render.canvas import FULL_SCALE, Canvas, ShaderSource
from render.geometry import ENDLESS, Rect
from render.gpu import Buffer, Sampled
from render.gpu.data import Factors
from render.lighting.arrangement import Arrangement, LightChanges, within
from render.lighting.bounce import ViewBounce
from render.lighting.casters import ShadowWork
from render.lighting.endless import within_area
from render.lighting.fog import drifts, screen_fog
from render.lighting.light_batch import LightBatch
from render.lighting.light_map import LightMap, MapResolution
from render.lighting.lights import Audience
from render.lighting.relief_map import Normals, ReliefMap
from render.lighting.world_lights import WorldLights
from render.projection import Projection
from render.scene.color import parse_color
from render.scene.fields import Blend
from render.scene.stage import Settings
from render.scene.tree import Layer


class Lighting(NamedTuple):
    """How a layer is lit. Layers that are lit alike share a light map."""

    audiences: frozenset[Audience]
    shadows: bool
    bounce: int | None = None
    """The plane whose bounced light it gets."""


def past_white(canvas: Canvas) -> bool:
    """Whether it holds colours brighter than white."""
    return canvas.image.texture.format in ("rgba16f", "rgba32f")


class ViewLighting:
    """Owns one view's light maps, and draws its screen fog and punch lights."""

    def __init__(self, lights: WorldLights) -> None:
        self.active = False
        """After `update`: whether illumination is anything but 1."""
        self.bounce = ViewBounce(lights)
        self._lights = lights
        self._arrangement = Arrangement(lights)
        self._maps: dict[Lighting, LightMap] = {}
        self._relief_maps: dict[Normals, ReliefMap] = {}
        self._resolution = MapResolution()
        self._uniforms: dict[str, Any] = {}
        self._enabled = True
        self._settings_seen: Any = None
        self._fog: tuple[ShaderSource, dict[str, Any]] | None = None
        self._fog_drifts = False
        self._work_before = self._work_after = ShadowWork()

    @property
    def timed(self) -> bool:
        return self._enabled and (self._lights.timed or self._fog_drifts)

    @property
    def has_overlays(self) -> bool:
        return self._enabled and bool(self._fog or self._arrangement.punching)

    def of_layer(self, layer: Layer) -> Lighting | None:
        """None if it is drawn as it is."""
        if not self.active or layer.lighting == "none" or layer.space == "screen":
            return None
        audiences = self._lights.audiences if layer.lighting in ("full", "noShadows") else ()
        plane = audiences and self._lights.planes.of_layer(layer)
        own = frozenset(
            each
            for each in audiences
            if (layer.id in each if isinstance(each, frozenset) else each in ("all", plane))
        )
        return Lighting(own, layer.lighting == "full", self.bounce.plane_of(layer))

    def update(
        self, projection: Projection, settings: Settings, time: float, enabled: bool
    ) -> list[Rect]:
        """Returns where the lit picture, screen fog or punch lights changed; may be [ENDLESS]."""
        arrangement, source = self._arrangement, self._lights
        self._work_before = self._work_now()
        switched, self._enabled = enabled != self._enabled, enabled
        if not enabled:
            self.active = False
            return [ENDLESS] * switched
        bounced = self.bounce.update(projection, settings.light_map, time)
        changes, anchor = LightChanges(), arrangement.anchor
        if source.lights or self._maps or self._relief_maps or arrangement.punching:
            changes = arrangement.update(projection, settings.light_map.enabled)
        retuned = self._tune(settings, changes)
        for light_map in (*self._maps.values(), *self._relief_maps.values()):
            light_map.damage(changes)
        # Lights that are out for now count too, so that one that blinks rearranges no cache.
        self.active = min(self._uniforms["uAmbient"]) < 1 or bool(source.audiences)
        self.active |= source.overbright or self.bounce.on
        refogged = self._update_fog(projection, settings, time)
        if refogged or switched or retuned or changes.everything or arrangement.anchor != anchor:
            return [ENDLESS]
        _, x, y, fraction = anchor
        reach = self._resolution.reach + any(fraction)
        return [seen.rect.grown(reach).shifted(x, y) for seen in changes.anywhere] + bounced

    def finish_frame(self) -> None:
        self._work_after = self._work_now()

    def draw_lit(
        self,
        canvas: Canvas,
        lighting: Lighting,
        program: ShaderSource,
        uniforms: dict[str, Any],
        blend: Blend | Factors,
        rects: Buffer | None = None,
        normals: Normals | None = None,
        bounds: Rect = ENDLESS,
    ) -> None:
        """Cover the clip, or `rects`, with a shader that includes light/illumination.glsl.

        The caller draws nothing outside `bounds`, so the light there need not be up to date.
        """
        if bounced := self.bounce.reading(canvas, lighting.bounce, lighting.audiences):
            program, uniforms = program.defining("BOUNCE"), uniforms | bounced
        _, x, y, fraction = self._arrangement.anchor
        own, uniforms, images = canvas.shifted(-x, -y), uniforms | self._uniforms, []
        read = bounds.shifted(-x, -y).union(own.clip)
        for switch, name, light_map in self._maps_for(Lighting(*lighting[:2]), normals):
            if image := light_map.image(canvas.encoder, own.window, own.clip, read):
                program = program.defining(switch)
                uniforms[name + "Lookup"] = own.reading(image, fraction)["uLookup"]
                uniforms[name] = Sampled(image.texture, any(fraction) or image.scale != FULL_SCALE)
                images.append(image)
        program = program.defining(*["PAST_WHITE"] * past_white(canvas))
        canvas.draw(program, uniforms, blend, rects, quads=True)
        for image in images:
            canvas.encoder.give_back(image.texture)

    def damage_relief(self, normals: Normals, rects: list[Rect]) -> None:
        """These normals changed here, on the view's grid."""
        if relief_map := self._relief_maps.get(normals):
            relief_map.damage_normals(rects)

    def keep_maps_for(self, lightings: set[Lighting | None]) -> None:
        """Drop the light maps that no layer needs any more."""
        self.bounce.keep({(each.bounce, each.audiences) for each in lightings if each})
        lightings = {each._replace(bounce=None) for each in lightings if each}
        self._maps = {key: kept for key, kept in self._maps.items() if key in lightings}
        self._relief_maps = {}

    def draw_overlays(self, canvas: Canvas) -> None:
        """Screen fog, then punch lights."""
        if self._fog is not None:
            self.draw_lit(canvas, Lighting(self._lights.audiences, False), *self._fog, "alpha")
        matrix, x, y, (across, down) = self._arrangement.anchor
        own = canvas.shifted(-x, -y)
        near = within(self._arrangement.punching.values(), own.clip.grown(1))
        if chosen := list(within_area(near, matrix, own.clip.grown(1))):
            self._lights.find_casters([seen.light for seen in chosen])
            batch = LightBatch(matrix)
            for seen in chosen:
                batch.add(seen.light, seen.x + across, seen.y + down, scale=seen.scale)
            batch.draw(own)

    def counters(self, drawn: bool) -> dict[str, int]:
        """Of the last frame, which may have had nothing to draw."""
        arrangement, before, after = self._arrangement, self._work_before, self._work_after
        if not drawn:
            after = before
        every = arrangement.static | arrangement.moving | arrangement.punching
        in_sight = within(every.values(), arrangement.focus)
        casting = sum(seen.light.settings.shadows for seen in in_sight)
        return {
            "lights": len(self._lights.lights),
            "moving": len(arrangement.moving),
            "occluders": self._lights.edge_count,
            "built": after.built - before.built,
            "cached": max(casting - (after.built - before.built), 0),
            "considered": after.considered - before.considered,
            "culled": after.culled - before.culled,
        }

    def _maps_for(
        self, lighting: Lighting, normals: Normals | None
    ) -> Iterator[tuple[str, str, LightMap]]:
        """Each with its switch and its uniform in light/illumination.glsl."""
        setup = self._arrangement, lighting.audiences, lighting.shadows, self._resolution
        if normals is not None:
            if normals not in self._relief_maps:
                self._relief_maps[normals] = ReliefMap(*setup, normals)
            relief_map = self._relief_maps[normals]
            relief_map.follow()
            if not relief_map.change_only:
                yield "MAP", "uMap", relief_map
                return
            yield "SHARP_RELIEF", "uRelief", relief_map
        if lighting not in self._maps:
            self._maps[lighting] = LightMap(*setup)
        yield "MAP", "uMap", self._maps[lighting]

    def _work_now(self) -> ShadowWork:
        work = self._lights.work
        return ShadowWork(work.built, work.considered, work.culled)

    def _tune(self, settings: Settings, changes: LightChanges) -> bool:
        """Follow the ambient and the light map. Returns whether either changed."""
        seen = settings.ambient, settings.light_map
        if seen == self._settings_seen and not changes.everything:
            return False
        ambient, light_map = self._settings_seen = seen
        *color, alpha = parse_color(ambient.color)
        level = tuple(1 + (channel - 1) * ambient.level * alpha for channel in color)
        self._uniforms = {"uAmbient": level, "uGain": light_map.intensity}
        softness = light_map.softness * max(self._arrangement.anchor.matrix.stretch)
        resolution = MapResolution.of(light_map.enabled, softness)
        if resolution != self._resolution:
            self._resolution, self._maps, self._relief_maps = resolution, {}, {}
        return True

    def _update_fog(self, projection: Projection, settings: Settings, time: float) -> bool:
        before, fog, self._fog = self._fog, settings.fog, None
        self._fog_drifts = fog is not None and drifts(fog)
        if fog is not None and fog.density:
            self._fog = screen_fog(fog, projection.from_stage, projection.stage_size[1], time)
        return self._fog != before
