"""Facts about the libraries that the pins in pyproject.toml rest on."""

import sys
from pathlib import Path

from PySide6.QtCore import QObject


def test_qt_calls_do_not_lose_references_to_none():
    thing, before = QObject(), sys.getrefcount(None)
    for _ in range(200):
        thing.setObjectName("x")
    assert sys.getrefcount(None) > before - 100


def test_only_the_editor_imports_qt_widgets():
    root = Path(__file__).parents[1]
    sources = [
        path
        for package in ("render", "assets", "history")
        for path in (root / package).rglob("*.py")
    ]
    assert sources
    assert [path for path in sources if "QtWidgets" in path.read_text(encoding="utf-8")] == []
