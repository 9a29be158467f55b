"""What cannot be drawn as written, and the way to its cause."""

from editor.context import Editor
from editor.panel import Dock, Panel
from editor.panels.problems.watch import ProblemWatch

__all__ = ["DOCK", "ProblemWatch"]


def _panel(editor: Editor) -> Panel:
    from editor.panels.problems.panel import ProblemsPanel

    return ProblemsPanel(editor)


DOCK = Dock("problems", "Problems", "mdi6.alert-outline", "bottom", _panel, open_at_start=False)
