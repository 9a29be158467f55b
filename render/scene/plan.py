"""The segment plan. Its fields are loosely typed, so that a scene with an invalid plan opens."""

from typing import Annotated

from render.scene.fields import Data, about

RETAINED, CONTINUOUS = "RETAINED", "CONTINUOUS"


class SegmentDefinition(Data, frozen=True):
    """Where a segment starts, and whether it is cached."""

    strategy: Annotated[str, about("RETAINED (cached) or CONTINUOUS (live).")]
    start_layer_id: Annotated[str | None, about("Its first layer; none for the first.")] = None


class Plan(Data, frozen=True, omit_defaults=False):
    """Boundaries in the layer order. A plan never orders anything, or changes the picture."""

    schema_version: Annotated[int, about("Always 1.")] = 1
    segments: Annotated[tuple[SegmentDefinition, ...], about("Back to front.")] = (
        SegmentDefinition(RETAINED),
    )
