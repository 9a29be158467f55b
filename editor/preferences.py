"""Typed values in `QSettings`, which by itself forgets types from one run to the next."""

from typing import Any, TypeVar

import msgspec
from PySide6.QtCore import QSettings

T = TypeVar("T")


def remember(settings: QSettings, key: str, value: object) -> None:
    settings.setValue(key, msgspec.json.encode(value).decode())


def recall(settings: QSettings, key: str, kind: Any, default: T) -> T:
    """`default` where the value is missing or damaged."""
    try:
        value: T = msgspec.json.decode(str(settings.value(key, "")), type=kind)
    except msgspec.DecodeError:
        return default
    return value
