"""LDtk's entities and IntGrid values as markers, and its fields as properties."""

from collections.abc import Iterator, Set
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from assets.importers.job import ImportJob
from assets.importers.ldtk import model
from render.scene import EntityData, Marker, MultiplaneError, Properties, Property


def field_properties(
    fields: list[model.LdtkField], here: Set[str], job: ImportJob
) -> tuple[Property, ...]:
    """`here` has the iids of the level's entities: only those can be referred to by id."""
    return tuple(_property(field, here, job) for field in fields)


def _property(field: model.LdtkField, here: Set[str], job: ImportJob) -> Property:
    name, value = field.name, field.value
    match field.type, value:
        case _, bool():
            return Property(name, "bool", value)
        case "Int", int():
            return Property(name, "int", value)
        case "Float", int() | float():
            return Property(name, "float", float(value))
        case "Color", str():
            return Property(name, "color", value.lower())
        case "FilePath", str():
            return Property(name, "file", job.path(job.file.parent, value))
        case "EntityRef", {"entityIid": str(iid)} if iid in here:
            return Property(name, "entity", iid)
        case _, str():
            return Property(name, "string", value)
    return Property(name, "json", value)


def entity_marker(
    entity: model.LdtkEntity, definition: model.LdtkEntityDefinition, here: Set[str], job: ImportJob
) -> EntityData:
    if entity.tile:
        job.note("Approximated: entities are markers; the tiles that stand for them are not drawn.")
    width = definition.width if entity.width is None else entity.width
    height = definition.height if entity.height is None else entity.height
    anchor = entity.pivot or (definition.pivot_x, definition.pivot_y)
    components: dict[str, object] = {"marker": Marker("rect", entity.name, (width, height), anchor)}
    properties = field_properties(entity.field_instances, here, job)
    if entity.tags:
        properties += (Property("__tags", "json", entity.tags),)
    if properties:
        components["properties"] = Properties(properties)
    own_id = job.entity_ids.claim(entity.iid or entity.name or "entity")
    return EntityData(own_id, entity.name, entity.px, components=components)


def int_grid_markers(
    layer: model.LdtkLayer, definition: model.LdtkLayerDefinition, job: ImportJob
) -> Iterator[EntityData]:
    """A rectangle for each block of equal cells."""
    names = {
        index + 1 if each.value is None else each.value: each.identifier
        for index, each in enumerate(definition.int_grid_values)
    }
    size = layer.grid_size
    for (left, right, value), top, bottom in _blocks(_values(layer, job)):
        name = names.get(value) or str(value)
        marker = Marker("rect", name, ((right - left) * size, (bottom - top) * size), (0, 0))
        yield EntityData(
            job.entity_ids.claim(f"{layer.name}-{left}-{top}"),
            name,
            (left * size, top * size),
            components={
                "marker": marker,
                "properties": Properties((Property("value", "int", value),)),
            },
        )


def _values(layer: model.LdtkLayer, job: ImportJob) -> NDArray[np.int32]:
    job.spend_cells(layer.columns, layer.rows)
    values = np.zeros(layer.columns * layer.rows, np.int32)
    if layer.int_grid_csv:
        if len(layer.int_grid_csv) != len(values):
            raise MultiplaneError(f"intGridCsv needs {layer.columns}×{layer.rows} values")
        values[:] = layer.int_grid_csv
    else:
        for cell in layer.int_grid or ():
            values[cell.coord_id : cell.coord_id + 1] = cell.v + 1
    return values.reshape(layer.rows, layer.columns)


def _blocks(values: NDArray[np.int32]) -> Iterator[tuple[tuple[int, int, int], int, int]]:
    """Runs of one value, as (left, right, value), with their first row and their end."""
    started: dict[tuple[int, int, int], int] = {}
    for y, row in enumerate(np.pad(values, ((0, 1), (1, 1)))):
        edges = np.flatnonzero(np.diff(row)).tolist()
        runs = [(a, b, int(row[b])) for a, b in pairwise(edges) if row[b]]
        going_on = {run: started.pop(run, y) for run in runs}
        yield from ((run, top, y) for run, top in started.items())
        started = going_on
