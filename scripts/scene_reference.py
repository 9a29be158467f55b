"""Writes the reference in docs/scene-format.md from the declarations.

Run it from the project's root: python -m scripts.scene_reference
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from assets import scene_schema

PAGE = Path(__file__).parents[1] / "docs" / "scene-format.md"
MARK = "<!-- The rest is written by `python -m scripts.scene_reference`. -->\n"
Schema = dict[str, Any]


def current_page() -> str:
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n".join(_reference()) + "\n"


def _reference() -> Iterator[str]:
    schema = scene_schema()
    others = dict(sorted(schema["$defs"].items()))
    components = others["EntityData"]["properties"]["components"]["properties"]
    filters = schema["properties"]["filters"]["items"]["discriminator"]["mapping"]
    groups = {
        "The file": ["Scene", "LayerData", "EntityData"],
        "Components": [_name(each["$ref"]) for each in components.values()],
        "Filters": list(map(_name, filters.values())),
    }
    keys = dict(zip(groups["Components"], components, strict=True))
    others["Scene"] = schema
    groups["Parts"] = [name for name in others if not any(name in g for g in groups.values())]
    for title, names in groups.items():
        yield from ("", f"## {title}")
        for name in names:
            yield from _section(name, others[name], keys.get(name))


def _section(name: str, schema: Schema, key: str | None) -> Iterator[str]:
    about = (f"The component `{key}`. " if key else "") + schema.get("description", "")
    yield from ("", f"### {name}", "")
    if about:
        yield from (" ".join(about.split()), "")
    yield from ("| Key | Value | Default | Meaning |", "|---|---|---|---|")
    for field, value in schema["properties"].items():
        default = "required" if field in schema["required"] else _default(value)
        yield f"| `{field}` | {_kind(value)} | {default} | {value.get('description', '')} |"


def _name(reference: str) -> str:
    return reference.rpartition("/")[2]


def _default(schema: Schema) -> str:
    if "$ref" in schema:
        return "`{}`"
    value = json.loads(json.dumps(schema.get("default", {})), parse_float=_shortest)
    return f"`{json.dumps(value)}`"


def _shortest(text: str) -> float:
    return int(float(text)) if float(text).is_integer() else float(text)


def _kind(schema: Schema) -> str:
    if "$ref" in schema:
        return f"[{_name(schema['$ref'])}](#{_name(schema['$ref']).lower()})"
    if "discriminator" in schema:
        return "[filter](#filters)"
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(map(_kind, schema["anyOf"])))
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{word}`" for word in schema.get("enum") or [schema["const"]])
    match schema.get("type"):
        case "array" if "prefixItems" in schema:
            kinds = dict.fromkeys(map(_kind, schema["prefixItems"]))
            return f"[{len(schema['prefixItems'])} × {' / '.join(kinds)}]"
        case "array":
            return f"list of {_kind(schema['items'])}"
        case "object" if "properties" in schema:
            return "[components](#components)"
        case "object":
            return f"{_kind(schema.get('additionalProperties', {}))}, by name"
        case "number" | "integer":
            return f"{schema['type']}{_range(schema)}"
        case "string":
            return "colour" if "pattern" in schema else schema.get("contentEncoding", "text")
    return str(schema.get("type", "any"))


def _range(schema: Schema) -> str:
    low, high = schema.get("minimum", 0), schema.get("maximum", 1e9)
    if "exclusiveMinimum" in schema:
        return " > 0" + (f", ≤ {high:g}" if high < 1e9 else "")
    if high < 1e9:
        return f" {low:.12g}..{high:.12g}"
    return f" ≥ {low:g}" if "minimum" in schema and low > -1e9 else ""


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
