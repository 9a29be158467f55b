"""The scene file's JSON Schema, from the declarations."""

from typing import Any

import msgspec

from assets.scene_file.form import FORMAT, VERSION
from render.scene import COMPONENTS, Scene


def scene_schema() -> dict[str, Any]:
    (_, *components), definitions = msgspec.json.schema_components(
        [Scene, *COMPONENTS.values()], ref_template="#/$defs/{name}"
    )
    definitions["EntityData"]["properties"]["components"] = {
        "description": "By name. A name with a dot belongs to someone else, and is kept as it is.",
        "type": "object",
        "properties": dict(zip(COMPONENTS, components, strict=True)),
        "patternProperties": {r"\.": True},
        "additionalProperties": False,
    }
    scene = definitions.pop("Scene")
    header = {"format": {"const": FORMAT}, "version": {"const": VERSION}}
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **scene,
        "title": "Multiplane scene",
        "properties": header | scene["properties"],
        "required": list(header),
        "$defs": definitions,
    }
    # Defaults are structs and tuples until they have been through JSON.
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(schema))
    return plain
