"""A layer's entities as nodes."""

from functools import partial
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from assets.exporters.drawn_files import all_entities, is_off
from assets.exporters.entities import MOVING, resting_values
from assets.exporters.live import model
from assets.exporters.live.art import ArtCompiler, Subject
from assets.exporters.live.chains import filter_chain
from assets.exporters.live.compilation import Compilation
from assets.exporters.live.lights import LightCompiler
from assets.exporters.live.ordering import Depths
from assets.exporters.live.sounds import sound_of
from assets.exporters.live.stills import baked, can_bake, holding, in_place
from assets.exporters.live.tracks import Clock, Timeline, Values, flat, tabulated_values
from assets.exporters.records import by_name
from render.animation import root_of
from render.draw.instructions import Group
from render.draw.kinds import ALPHA
from render.filters import FilterChainInfo
from render.geometry import Box
from render.lighting.outlines import follows_picture
from render.scene import NEGLIGIBLE, EntityData, LayerData, Marker, Order, parse_color

_TURNING = ("rotation", "scale", "skew", "alpha", "tint")
"""What acts on a group before its filters do, so that their picture cannot follow it."""
_READ_OVER_TIME = ("animation", "shader", "light", "emission", "particles", "fog")
_RESHAPING = ("mesh.vertices", "shape.size", "sprite.size", "video.size")
_UNORDERED = Order()
_FOR_THE_GAME = ("properties", "script", "marker")


class NodeCompiler:
    """Compiles entities with their descendants, and bakes the groups that never change."""

    def __init__(self, work: Compilation, lights: LightCompiler) -> None:
        self._work, self._lights, self._art = work, lights, ArtCompiler(work)
        self._entities = {entity.id: entity for entity in all_entities(work.job.scene)}
        masks = (each.components.get("mask") for each in self._entities.values())
        self._masks = {mask.entity for mask in masks if mask}
        self._still = Timeline(EntityData(""), None)
        self._resting = resting_values(work.world)

    def nodes(self, layer: LayerData, blend: str, scale: float, drawn: bool) -> list[model.Node]:
        """Unless they are `drawn`, they get no art, since the layer's picture has it."""
        top = Subject(EntityData(""), -1, layer, self._still, blend, scale, Clock())
        nodes = [self._node(entity, top, drawn, False) for entity in layer.entities]
        return Depths(self._work).arranged(nodes)

    def is_still(self, rows: np.ndarray, facts: FilterChainInfo) -> bool:
        """Whether these entities can be one picture under such filters, for all time."""
        items, world = self._work.content.items, self._work.world
        for row in rows.tolist():
            entity, drawable = self._entities[world.ids[row]], items.drawable(row)
            own, material = entity.components, items.materials.get(row)
            group = self._work.content.groups.get(row)
            if (
                "animation" in own
                or "script" in own
                or (group and (group.facts.timed or group.mask))
                or (drawable and (drawable.timed or drawable.normals or "light" in own))
                or (drawable and ("emission" in own or "tileMap" in own or _for_the_game(own)))
                or (material and material.timed)
            ):
                return False
        return not (facts.timed or facts.warps)

    def _node(self, entity: EntityData, parent: Subject, drawn: bool, turning: bool) -> model.Node:
        work, components = self._work, entity.components
        world, timeline = work.world, self._still
        row = world.row(entity.id)
        if not components.keys().isdisjoint(_READ_OVER_TIME):
            timeline = Timeline(root_of(world, row), components.get("animation"))
        node = self._bare(entity, row, timeline)
        largest = max(map(abs, node.scale))
        if "scale" in node.tracks:
            largest = float(np.abs(np.array(node.tracks["scale"].keys)[:, 1:]).max())
        motion = max(parent.motion, timeline.clock(*MOVING[:4]), key=lambda each: each.end)
        blend, scale = entity.blend or parent.blend, parent.scale * largest
        subject = Subject(entity, row, parent.layer, timeline, blend, scale, motion)
        turning |= timeline.moves(*_TURNING)
        if drawn and is_off(entity) and not node.is_mask:
            drawn = False
            work.hidden(entity)
        if drawn and (group := work.content.groups.get(row)):
            subject, drawn = self._group(node, subject, group, turning)
        if drawn:
            node.art = self._art.of(subject)
        self._add_light(node, subject)
        if "sound" in components:
            node.sound = sound_of(work, row, subject.title)
        node.children = [self._node(child, subject, drawn, turning) for child in entity.children]
        return node

    def _bare(self, entity: EntityData, row: int, timeline: Timeline[EntityData]) -> model.Node:
        components = entity.components
        at_rest = {name: column[row] for name, column in self._resting.items()}
        properties, marker = components.get("properties"), components.get("marker")
        order = self._work.world.component(row, "order") or _UNORDERED
        ordering = {"zIndex": order.z_index, "depth": order.depth or 0}
        others = {n: c for n, c in components.items() if "." in n or n == "script"}
        return model.Node(
            id=entity.id,
            name=entity.name,
            visible=entity.visible,
            is_mask=entity.id in self._masks,
            z_index=order.z_index,
            tracks=timeline.tracks(at_rest) | timeline.tracks(ordering, "order."),
            marker=marker and _marker(marker, timeline),
            properties=by_name(properties.items) if properties else {},
            components=msgspec.to_builtins(others),
            **at_rest,
        )

    def _add_light(self, node: model.Node, subject: Subject) -> None:
        world, row, timeline = self._work.world, subject.row, subject.timeline
        work, title, components = self._work, subject.title, subject.entity.components
        if "light" in components:
            light_at = partial(subject.component_at, "light")
            node.light = self._lights.light(row, light_at, timeline.clock("light"))
            if (clock := timeline.clock("light.flicker")).end:
                self._lights.key_flicker(node.light, row, light_at, clock)
            if (clock := timeline.clock("light.occluders")).end:
                self._lights.key_own_occluders(node.light, row, light_at, clock)
            if timeline.moves("light.samples"):
                work.ignores_keys(f"number of samples of {title}")
        if "occluder" in components:
            node.occluder = self._lights.occluder(row, world.component(row, "occluder"))
            if (clock := timeline.clock("occluder")).end:
                occluder_at = partial(subject.component_at, "occluder")
                node.occluder = self._lights.keyed_occluder(row, occluder_at, clock)
        drawable = work.content.items.drawable(row)
        changing = (drawable and drawable.timed and drawable.stamp) or timeline.moves(*_RESHAPING)
        if changing and node.occluder and follows_picture(components["occluder"]):
            work.job.note(f"Approximated: The shadow of {title} keeps its first outline.")
        if drawable and drawable.glow:
            node.emission = 1
        if "emission" in components:
            values, tracks = tabulated_values(
                lambda time: {"emission": (subject.component_at("emission", time).amount,)},
                timeline.clock("emission"),
            )
            node.emission, node.tracks = values["emission"][0], node.tracks | tracks

    def _group(
        self, node: model.Node, subject: Subject, group: Group, turning: bool
    ) -> tuple[Subject, bool]:
        """Returns the subject as its content is drawn, and whether that is still to be done."""
        work, entity = self._work, subject.entity
        if not (group.isolated or group.clip):
            return subject, True
        if not turning and self._bake(node, subject, group):
            return subject, False
        mask = entity.components["mask"].entity if group.mask else None
        node.group = model.Group(
            blend=subject.blend,
            bounds=tuple(
                map(float, (0,) * 4 if group.content.extent.empty else group.content.extent)
            ),
            clip=group.clip and tuple(group.clip),
            mask=mask,
            invert_mask=group.inverted_mask,
        )
        if (clock := subject.timeline.clock("clip")).end:
            node.group.tracks = tabulated_values(
                lambda time: {"clip": Box.of(*subject.component_at("clip", time).rect)}, clock
            )[1]
        if group.filters:
            node.group.filters = filter_chain(
                work.materials,
                lambda time: subject.timeline.at(time).filters or entity.filters,
                subject.timeline.clock("filters"),
                work.context_of(group.content),
                partial(work.untranslated, subject.title),
            )
        return subject._replace(blend="alpha") if group.isolated else subject, True

    def _bake(self, node: model.Node, subject: Subject, group: Group) -> bool:
        work, entity, row = self._work, subject.entity, subject.row
        world, items = work.world, work.content.items
        matrix, drawable = world.matrix(row), items.drawable(row)
        own, material = entity.components, items.materials.get(row)
        others, entities = world.tree.subtree(row)[1:], [entity]
        if group.mask:
            entities.append(self._entities[own["mask"].entity])
            mask = world.row(entities[1].id)
            others = np.concatenate(
                [others, world.tree.subtree(mask), [*world.tree.ancestors(mask)]]
            )
        layer, box = subject.layer, group.bounds.grown(group.facts.margin + 1)
        if (
            not self.is_still(others.astype(int), group.facts)
            or (subject.motion.end and (group.mask or group.facts.paths))
            or subject.timeline.moves("filters", *own.keys() - {"light", "occluder"})
            or (drawable and (drawable.timed or drawable.normals or {"light", "emission"} & {*own}))
            or (material and material.timed)
            or (not group.isolated and (group.content.mode != ALPHA or subject.blend != "alpha"))
            or (group.filters and not _is_white(world.placement().color[row], layer))
            or any(layer.repeat)
            or not can_bake(box)
            or abs(matrix.determinant) <= NEGLIGIBLE
        ):
            return False
        entities[0] = replace(entity, components={n: c for n, c in own.items() if n != "animation"})
        alone = holding(layer, (in_place(work, each) for each in entities))
        node.art = [*baked(work, entity.name, alone, box, matrix.inverted())]
        for sprite in node.art:
            sprite.blend = subject.blend
        return True


def _is_white(color: np.ndarray, layer: LayerData) -> bool:
    return bool(min(*color, layer.alpha, *parse_color(layer.tint)) == 1)


def _marker(marker: Marker, timeline: Timeline[EntityData]) -> model.Marker:
    if not timeline.moves("marker"):
        return model.Marker(**asdict(marker))

    def values(time: float) -> Values:
        own = timeline.at(time).components["marker"]
        return {name: flat(getattr(own, name)) for name in ("size", "anchor", "points")}

    tracks = tabulated_values(values, timeline.clock("marker"))[1]
    return model.Marker(tracks=tracks, **asdict(timeline.at(0).components["marker"]))


def _for_the_game(components: dict[str, Any]) -> bool:
    return any("." in name or name in _FOR_THE_GAME for name in components)
