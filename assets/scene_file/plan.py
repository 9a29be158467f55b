"""Reads a segment plan however wrong its values are: the resolver reports those."""

from typing import Any

import msgspec

from assets.json_input import decode_json
from render.scene import MultiplaneError, Plan, SegmentDefinition, nearest


def decode_plan(text: str | bytes) -> Plan:
    """A value of the wrong type is kept as its JSON text. Only an unknown key is an error."""
    plan: Any = decode_json(text, object, "plan")
    if plan is None:
        return Plan()
    if not isinstance(plan, dict):
        return Plan(0, _segments(plan))
    _check_keys(plan, Plan, "plan")
    version = plan.get("schemaVersion", 1)
    whole = type(version) in (int, float) and abs(version) < 2**31 and version % 1 == 0
    segments = _segments(plan["segments"]) if "segments" in plan else Plan().segments
    return Plan(int(version) if whole else 0, segments)


def _segments(segments: Any) -> tuple[SegmentDefinition, ...]:
    if not isinstance(segments, list):
        return () if segments is None else (SegmentDefinition(_json(segments)),)
    return tuple(_segment(segment, index) for index, segment in enumerate(segments))


def _segment(segment: Any, index: int) -> SegmentDefinition:
    if not isinstance(segment, dict):
        return SegmentDefinition(_json(segment))
    _check_keys(segment, SegmentDefinition, f"plan.segments[{index}]")
    strategy, start = segment.get("strategy", ""), segment.get("startLayerId")
    return SegmentDefinition(
        strategy if isinstance(strategy, str) else _json(strategy),
        start if isinstance(start, str | None) else _json(start),
    )


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _check_keys(value: dict[str, Any], kind: type[msgspec.Struct], place: str) -> None:
    known = kind.__struct_encode_fields__
    for key in value:
        if key not in known:
            raise MultiplaneError(f'{place}: unknown key "{key}"{nearest(key, known)}')
