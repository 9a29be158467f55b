"""Keeps the current document's problems, for the dock, the badges and the status bar."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from editor.context import Editor
from editor.target import SCENE, EditTarget
from editor.throttle import Throttle
from render.scene import Problem

INTERVAL_MS = 400


class Finding(NamedTuple):
    """One problem, with all the entities or layers that it affects."""

    problem: Problem
    target: EditTarget


class ProblemWatch(QObject):
    """An editor service that keeps the current document's problems up to date."""

    changed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self.findings: list[Finding] = []
        """Errors first."""
        self._problems: Sequence[Problem] = []
        self._by_owner: dict[tuple[str, str], list[Problem]] = {}
        self._stale = True
        self.throttle = Throttle(self, INTERVAL_MS, self.look)
        editor.history_changed.connect(self._doubt)
        editor.assets_changed.connect(self._doubt)
        editor.document_changed.connect(self._start_afresh)
        editor.frame_drawn.connect(self._after_frame)

    def of(self, target: EditTarget | None) -> list[Problem]:
        """Of its first member. None is the scene."""
        return self._by_owner.get((target.kind, target.ids[0]) if target else ("scene", ""), [])

    def look(self) -> None:
        if self._editor.viewport.isVisible():
            self._adopt(self._editor.viewport.pictures.problems())

    def _doubt(self) -> None:
        self._stale = True
        self.throttle.request()

    def _start_afresh(self) -> None:
        self._stale = True
        self._adopt([])

    def _after_frame(self) -> None:
        """Once more, since shaders are compiled as they are drawn."""
        if self._stale:
            self._stale = False
            self.throttle.request()

    def _adopt(self, problems: Sequence[Problem]) -> None:
        if problems == self._problems:
            return
        self._problems, self._by_owner = problems, {}
        causes: dict[tuple[str, str], tuple[Problem, list[str]]] = {}
        for problem in problems:
            kind = "entities" if problem.entity else "layers" if problem.layer else "scene"
            owner = problem.entity or problem.layer or ""
            self._by_owner.setdefault((kind, owner), []).append(problem)
            causes.setdefault((problem.message, kind), (problem, []))[1].append(owner)
        self.findings = [Finding(first, _target(first, ids)) for first, ids in causes.values()]
        self.findings.sort(key=lambda finding: finding.problem.warning)
        self._editor.problems_counted.emit(len(self.findings))
        self.changed.emit()


def _target(problem: Problem, ids: list[str]) -> EditTarget:
    if problem.entity:
        return EditTarget.entities(dict.fromkeys(ids))
    return EditTarget.layers(dict.fromkeys(ids)) if problem.layer else SCENE
