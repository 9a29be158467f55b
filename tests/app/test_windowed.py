import sys

import pytest
from PySide6.QtWidgets import QMessageBox

from app.windowed import run_windowed
from multiplane.__main__ import windowed_main


@pytest.fixture
def start(qapp, monkeypatch):
    """start(main, *arguments), with no streams, gives the exit code and the texts of the boxes."""

    def start(main, *arguments):
        shown = []
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as end:
            patch.setattr(QMessageBox, "exec", lambda box: shown.append(box.text()))
            patch.setattr(sys, "argv", ["multiplane-gui", *map(str, arguments)])
            patch.setattr(sys, "stdout", None)
            patch.setattr(sys, "stderr", None)
            main()
        return end.value.code, shown

    return start


def test_success_shows_nothing(start):
    assert start(windowed_main, "schema") == (0, [])


def test_a_refusal_is_shown(start, tmp_path):
    code, [text] = start(windowed_main, "render", tmp_path / "é.json", "-o", tmp_path / "a.png")
    assert code == 1 and "é.json" in text


def test_a_crash_is_shown(start):
    code, [text] = start(lambda: run_windowed(lambda: 1 / 0))
    assert code == 1 and text.endswith("ZeroDivisionError: division by zero")
