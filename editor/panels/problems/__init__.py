"""What cannot be drawn as written, and the way to its cause."""

from editor.panels.problems.panel import ProblemsPanel
from editor.panels.problems.watch import ProblemWatch

__all__ = ["ProblemWatch", "ProblemsPanel"]
