"""A MapLibre style as its list of layers, for designing a segment plan."""

from msgspec import Struct, field

from assets.importers.job import ImportJob
from assets.json_input import read_json
from render.scene import LayerData, Scene
from render.scene.fields import Id


class _Layout(Struct):
    visibility: object = "visible"


class _Layer(Struct):
    id: Id
    type: str = ""
    source: str = ""
    source_layer: str = field(name="source-layer", default="")
    layout: _Layout | None = None
    ref: str | None = None
    """Older styles take type, source and layout from another layer."""


class _Style(Struct):
    layers: list[_Layer]


def import_style(job: ImportJob) -> Scene:
    style = read_json(job.file, _Style)
    by_id = {layer.id: layer for layer in style.layers}
    layers = []
    for own in style.layers:
        layer = by_id.get(own.ref or "", own)
        layout = own.layout or layer.layout or _Layout()
        if not isinstance(layout.visibility, str):
            job.note(f'Approximated: layer "{own.id}" is visible; its expression is not evaluated.')
        layers.append(
            LayerData(
                own.id,
                name=own.id,
                visible=layout.visibility != "none",
                type=layer.type,
                source=layer.source,
                source_layer=layer.source_layer,
            )
        )
    job.note(
        f"The map itself is not drawn: the style's {len(layers)} layers are empty, "
        "for designing a segment plan. Paint, filters and zoom ranges are dropped."
    )
    return Scene(layers=tuple(layers))
