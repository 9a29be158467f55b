"""A scene's looks: the ambient, fog, filters and post of each."""

from collections.abc import Callable
from functools import cache

from assets.exporters.live import model
from assets.exporters.live.chains import chain_of, filter_chain
from assets.exporters.live.compilation import Compilation
from assets.exporters.live.fog import screen_material
from assets.exporters.live.post import post_passes
from assets.exporters.live.tracks import Clock, Timeline, Values, tabulated_values
from assets.exporters.records import camel_case
from render.draw.stage_edges import scene_edges
from render.filters import OPEN, FilterContext
from render.geometry import IDENTITY
from render.post.blending import mix_looks
from render.post.presets import resolved
from render.scene import Settings, parse_color
from render.scene.looks import NO_FOG, with_look

SettingsAt = Callable[[float], Settings]


class LookCompiler:
    """Compiles all looks together, so that they share the shaders of their fog and post."""

    def __init__(self, work: Compilation, timeline: Timeline[Settings]) -> None:
        self._work, self._timeline = work, timeline
        chosen = work.job.look
        self._looks: dict[str, SettingsAt] = {"": self._under(chosen)}
        self._looks |= {look.name: self._under(look.name) for look in work.job.scene.looks}
        self._every = [
            settings_at(time)
            for settings_at in self._looks.values()
            for time in self._clock("fog", "post").times
        ]

    def looks(self) -> list[model.Look]:
        return [self._look(name, settings_at) for name, settings_at in self._looks.items()]

    def _under(self, look: str | None) -> SettingsAt:
        at = self._timeline.at
        return cache(lambda time: with_look(at(time), look) if look else mix_looks(at(time)))

    def _clock(self, *fields: str) -> Clock:
        return self._timeline.clock("looks", *fields)

    def _look(self, name: str, at: SettingsAt) -> model.Look:
        work = self._work
        values, tracks = tabulated_values(
            lambda time: _light(at(time)), self._clock("ambient", "lightMap")
        )
        look = model.Look(
            name=name,
            ambient=values["ambient"],
            gain=values["gain"][0],
            softness=values["softness"][0],
            tracks=tracks,
            filters=self._filters(at),
            values=camel_case(resolved(at(0).post)._asdict()),
        )
        if fogs := [each.fog for each in self._every if each.fog and each.fog.density]:
            size, clock = work.stage.stage.size, self._clock("fog")
            look.fog = screen_material(
                work.materials, lambda time: at(time).fog or NO_FOG, clock, size, fogs
            )
        if others := {name for each in self._every for name in resolved(each.post).operations}:
            clock = self._clock("post")
            look.post = chain_of(
                work.materials,
                lambda t: post_passes(resolved(at(t).post), others, work.stage),
                clock,
            )
            look.past_white = any(resolved(at(t).post).tone_map == "filmic" for t in clock.times)
        return look

    def _filters(self, at: SettingsAt) -> model.Chain | None:
        work, stage = self._work, self._work.stage
        layers = work.content.layers.values()
        edges = scene_edges(layers, lambda layer: stage.plane(layer).to_view, stage.frame, IDENTITY)
        return filter_chain(
            work.materials,
            lambda time: at(time).filters,
            self._clock("filters"),
            FilterContext(work.resources, IDENTITY, None, stage.frame, 0.0),
            lambda what: work.untranslated("the scene", what),
            on_screen=True,
            held=edges.box != OPEN,
        )


def _light(settings: Settings) -> Values:
    ambient, light_map = settings.ambient, settings.light_map
    *color, alpha = parse_color(ambient.color)
    return {
        "ambient": tuple(1 + (channel - 1) * ambient.level * alpha for channel in color),
        "gain": (light_map.intensity,),
        "softness": (light_map.softness * light_map.enabled,),
    }
