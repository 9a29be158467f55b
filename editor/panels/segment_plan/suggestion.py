"""Runs a trial between the window's events, and offers its plan."""

from collections.abc import Generator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton

from editor.context import Editor
from editor.panels.segment_plan.edits import WORDS
from editor.panels.segment_plan.figures import milliseconds
from editor.target import SCENE
from editor.widgets import hbox, note, vbox
from render.ecs import Changes
from render.runtime.plan_trial import Suggestion, Trial
from render.scene.wording import listed
from render.segments import resolve

SIGNIFICANT_RATIO = 1.1
"""A smaller difference in frame time may be noise."""
MAX_NAMED = 3


class SuggestionCard(QFrame):
    """Plays a copy of the scene to find a better plan, shows progress, and offers the result."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.suggestion: Suggestion | None = None
        self._running: tuple[Trial, Generator[float, None, None]] | None = None
        self.setObjectName("notice")
        self.setAccessibleName("Suggested plan")
        self.verdict, self.details = note(), note()
        for label in (self.verdict, self.details):
            label.setProperty("muted", False)
            label.setMinimumWidth(1)
        font = self.verdict.font()
        font.setBold(True)
        self.verdict.setFont(font)
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        self.progress.setFixedHeight(8)
        self.apply_button, self.close_button = QPushButton("Apply"), QPushButton()
        self.apply_button.clicked.connect(self._apply)
        self.close_button.clicked.connect(self.dismiss)
        buttons = hbox(1, self.apply_button, self.close_button)
        vbox(self.verdict, self.progress, self.details, buttons, on=self, margin=8, gap=5)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._step)
        editor.changed.connect(self._outdated)
        editor.interrupted.connect(self._interrupted)
        editor.document_changed.connect(self.dismiss)
        self.hide()

    def start(self) -> None:
        self.dismiss()
        document = self._editor.document
        document.assets.wait()
        trial = Trial(document.world.to_scene(), document.assets)
        self._running = trial, trial.steps()
        self.progress.setValue(0)
        self._show("Playing the scene…", "", "Cancel")
        self._timer.start()

    def dismiss(self) -> None:
        self._stop()
        self.suggestion = None
        self.hide()

    def _stop(self) -> None:
        self._timer.stop()
        if self._running is not None:
            (_, steps), self._running = self._running, None
            with self._editor.drawing():
                steps.close()

    def _step(self) -> None:
        assert self._running is not None
        trial, steps = self._running
        try:
            with self._editor.drawing() as engine:
                progress = next(steps, None) if engine else None
        except BaseException:
            self.dismiss()
            raise
        if progress is not None:
            self.progress.setValue(int(progress * 20) * 5)  # each repaint costs the window a frame
        elif trial.suggestion is None:
            self.dismiss()
        else:
            self._stop()
            self._offer(trial.suggestion)

    def _offer(self, suggestion: Suggestion) -> None:
        before, after = suggestion.before.milliseconds, suggestion.after.milliseconds
        times = f"{milliseconds(before)} → {milliseconds(after)} a frame"
        if not suggestion.moves:
            self._show(
                "Nothing keeps changing", "While the scene played, no layer needed to be live."
            )
        elif suggestion.plan == self._editor.document.world.authored_settings.plan:
            self._show("This plan fits the scene", f"A frame takes {milliseconds(before)}.")
        else:
            self.suggestion = suggestion
            verdict = "slower" if after > before * SIGNIFICANT_RATIO else "about the same"
            verdict = (
                f"{before / after:.1f}× as fast" if before > after * SIGNIFICANT_RATIO else verdict
            )
            self._show(f"{times}, {verdict}", self._outline(suggestion))

    def _outline(self, suggestion: Suggestion) -> str:
        """Front on top, as in the list."""
        world, lines = self._editor.document.world, []
        for segment in reversed(resolve(suggestion.plan, world.layer_ids).segments):
            layers = world.authored_layers[segment.begin : segment.end]
            names = [layer.name or layer.id for layer in reversed(layers)]
            lines.append(f"{WORDS[segment.strategy]}: {listed(names, MAX_NAMED)}")
        return "\n".join(
            lines if len(lines) <= 8 else [*lines[:7], f"and {len(lines) - 7} more segments"]
        )

    def _show(self, verdict: str, details: str, closing: str = "Dismiss") -> None:
        self.verdict.setText(verdict)
        self.details.setText(details)
        self.details.setVisible(bool(details))
        self.progress.setVisible(self._running is not None)
        self.apply_button.setVisible(self.suggestion is not None)
        self.close_button.setText(closing)
        self.show()
        if self.suggestion is not None:
            self.apply_button.setFocus(Qt.FocusReason.OtherFocusReason)

    def _apply(self) -> None:
        if self.suggestion is not None:
            self._editor.document.set(SCENE, "plan", self.suggestion.plan, "Apply suggested plan")
        self.dismiss()

    def _outdated(self, _changes: Changes) -> None:
        if not self.isHidden():
            self.dismiss()

    def _interrupted(self) -> None:
        if self._running is not None:
            self.dismiss()
