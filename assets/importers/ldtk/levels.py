"""One level of an LDtk project as a scene."""

from collections.abc import Set
from pathlib import Path

from assets import limits
from assets.files import locate, reading, real_path
from assets.importers.job import ImportJob, UniqueNames
from assets.importers.ldtk import model
from assets.importers.ldtk.markers import entity_marker, field_properties, int_grid_markers
from assets.importers.ldtk.tiles import converted_tileset, tile_entities
from assets.json_input import decode_json, read_json
from render.scene import Clip, EntityData, LayerData, MultiplaneError, Scene, Sprite, Stage


def import_ldtk(job: ImportJob) -> Scene:
    level_file = None
    if job.file.suffix.lower() == ".ldtkl":  # it lies in a folder named after its project
        level_file = real_path(job.file)
        job.file = Path(f"{level_file.parent}.ldtk")
    project = read_json(job.file, model.LdtkProject)
    level = _chosen_level(project, level_file, job)
    job.level_id = level.iid or None
    if level.external_rel_path and bytes(level.layer_instances) == b"null":
        with reading(file := locate(job.file.parent, level.external_rel_path)):
            level = read_json(file, model.LdtkLevel)
    with reading(f'level "{level.identifier}"'):
        listed: list[model.LdtkLayer] = decode_json(
            bytes(level.layer_instances), list[model.LdtkLayer], "layerInstances"
        )
        limits.check_limit(len(listed), limits.LAYERS, "layers")
        here = {entity.iid for layer in listed for entity in layer.entity_instances}
        layers = [_layer(layer, project.defs, here, job) for layer in reversed(listed)]
    if level.bg_rel_path and level.place:
        layers.insert(0, _background(level, level.bg_rel_path, level.place, job))
    size, color = (level.px_wid, level.px_hei), (level.color or project.bg_color).lower()
    origin = (size[0] / 2, size[1] / 2) if any(x.parallax != (1, 1) for x in layers) else None
    return Scene(
        stage=Stage(size, color, sampling="nearest", mipmaps=False, parallax_origin=origin),
        properties=field_properties(level.field_instances, here, job),
        layers=tuple(layers),
    )


def _chosen_level(
    project: model.LdtkProject, level_file: Path | None, job: ImportJob
) -> model.LdtkLevel:
    """By name, World/Name or iid, or by its own file; or else the first."""
    worlds = project.worlds or [model.LdtkWorld(levels=project.levels)]
    unique = UniqueNames()
    levels: dict[str, model.LdtkLevel] = {}
    for world in worlds:
        prefix = f"{world.identifier}/" if len(worlds) > 1 else ""
        levels |= {unique.claim(prefix + level.identifier): level for level in world.levels}
    if not levels:
        raise MultiplaneError("the project has no levels")

    def is_wanted(level: model.LdtkLevel) -> bool:
        if job.level is None and level_file:
            return real_path(locate(job.file.parent, level.external_rel_path or "")) == level_file
        return job.level in (None, level.identifier, level.iid)

    wanted = (name for name, level in levels.items() if is_wanted(level))
    asked = str(level_file) if job.level is None else job.level
    return levels[job.choose_level(levels, next(wanted, asked))]


def _layer(
    layer: model.LdtkLayer, defs: model.LdtkDefinitions, here: Set[str], job: ImportJob
) -> LayerData:
    uid = layer.layer_def_uid
    definition = next((d for d in defs.layers if d.uid == uid), model.LdtkLayerDefinition(uid=uid))
    if definition.parallax_scaling and definition.parallax_factor_x:
        job.note(f'Dropped: the parallax scaling of layer "{layer.name}"; it keeps its full size.')
    with reading(f'layer "{layer.name}"'):
        entities = _tiles(layer, definition, defs, job)
        if layer.type == "IntGrid" and (cells := tuple(int_grid_markers(layer, definition, job))):
            job.note("Approximated: IntGrid values are markers, hidden where tiles show them.")
            own_id = job.entity_ids.claim(f"{layer.name}-values")
            entities.append(EntityData(own_id, "Values", visible=not entities, children=cells))
    kinds = {each.uid: each for each in defs.entities}
    for entity in layer.entity_instances:
        kind = kinds.get(entity.def_uid) or model.LdtkEntityDefinition(uid=entity.def_uid)
        entities.append(entity_marker(entity, kind, here, job))
    return LayerData(
        job.layer_ids.claim(layer.name or "layer", uid),
        layer.name,
        visible=layer.visible,
        alpha=min(max(layer.opacity, 0), 1),
        parallax=(
            round(1 - definition.parallax_factor_x, 12),
            round(1 - definition.parallax_factor_y, 12),
        ),
        offset=(layer.offset_x, layer.offset_y),
        type=layer.type,
        entities=tuple(entities),
    )


def _tiles(
    layer: model.LdtkLayer,
    definition: model.LdtkLayerDefinition,
    defs: model.LdtkDefinitions,
    job: ImportJob,
) -> list[EntityData]:
    if not (tiles := layer.auto_layer_tiles + layer.grid_tiles):
        return []
    uids = layer.tileset_uid, definition.tileset_def_uid, definition.auto_tileset_def_uid
    source = next((each for uid in uids for each in defs.tilesets if each.uid == uid), None)
    if source is None or not source.rel_path:
        job.note(f'Dropped: the tiles of layer "{layer.name}", whose tileset has no image file.')
        return []
    if layer.auto_layer_tiles:
        job.note("Dropped: auto-layer rules; the tiles that they placed are kept.")
    job.image_size(job.file.parent, source.rel_path)
    tileset = converted_tileset(source, job.path(job.file.parent, source.rel_path))
    spare = layer.grid_size - source.tile_grid_size
    origin = definition.tile_pivot_x * spare, definition.tile_pivot_y * spare
    return list(tile_entities(tiles, tileset, origin, layer.name or "tiles", job))


def _background(
    level: model.LdtkLevel, path: str, place: model.LdtkBackgroundPosition, job: ImportJob
) -> LayerData:
    size = job.image_size(job.file.parent, path)
    image, name = job.path(job.file.parent, path), "Background image"
    (x, y), scale, crop = place.top_left_px, place.scale, place.crop_rect
    sprite = Sprite(image, anchor=(0, 0))
    if level.bg_pos == "Repeat" and size:
        # One copy stands at the pivot. The clip cuts off what the others add around the level.
        left = -level.bg_pivot_x * (level.px_wid - size[0]) % size[0]
        top = -level.bg_pivot_y * (level.px_hei - size[1]) % size[1]
        (x, y), scale, crop = (0, 0), (1, 1), (left, top, level.px_wid, level.px_hei)
        whole = left + level.px_wid, top + level.px_hei
        sprite = Sprite(image, anchor=(0, 0), size=whole, fill="repeat")
    components: dict[str, object] = {"sprite": sprite}
    if crop != (0, 0, *(sprite.size or size or ())):
        components["clip"] = Clip(crop)
    position = x - crop[0] * scale[0], y - crop[1] * scale[1]
    own_id = job.entity_ids.claim("background")
    entity = EntityData(own_id, name, position, scale=scale, components=components)
    return LayerData(job.layer_ids.claim("background"), name, entities=(entity,))
