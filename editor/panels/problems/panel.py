"""The list of problems."""

import os
from collections.abc import Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QPushButton

from editor.context import Editor
from editor.panel import Panel
from editor.panels.problems.watch import Finding, ProblemWatch
from editor.target import title_of
from editor.widgets import ElidedLabel, hbox, icon_button, vbox
from editor.widgets.controls import paint_text
from editor.widgets.icons import paint_icon
from editor.widgets.row_list import RowList, SelectMode
from render.segments import resolve

PLACE_WIDTH = 150


def short_message(editor: Editor, message: str) -> str:
    """With files named as the scene names them."""
    return message.replace(f"{editor.document.folder}{os.sep}", "")


class ProblemList(RowList):
    """A row for each problem. Activating one selects its cause."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("Problems")
        self.editor = editor
        self.findings: list[Finding] = []

    def place_of(self, row: int) -> str:
        problem, target = self.findings[row]
        document = self.editor.document
        place = title_of(document.world, target) if document.has(target) else ""
        return f"{place}, line {problem.line}" if problem.line else place

    def text_of(self, row: int) -> str:
        return f"{self.place_of(row)}: {self.findings[row].problem.message}"

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        problem = self.findings[row].problem
        icon = ("mdi6.alert", "warning") if problem.warning else ("mdi6.alert-circle", "error")
        paint_icon(painter, 6, area, *icon)
        width = min(PLACE_WIDTH, area.width() // 3)
        paint_text(
            painter, QRect(28, area.top(), width - 8, area.height()), self.place_of(row), "muted"
        )
        paint_text(
            painter,
            area.adjusted(28 + width, 0, -4, 0),
            short_message(self.editor, problem.message),
        )

    def choose(self, rows: Sequence[int], how: SelectMode) -> None:
        if rows:
            self.editor.document.select_target(self.findings[rows[-1]].target)

    def activate(self, row: int) -> None:
        """Select the cause, bring it into view, and open the panel that can mend it."""
        (problem, target), document = self.findings[row], self.editor.document
        document.select_target(target)
        if document.selection:
            self.editor.viewport.frame_selection()
        world = document.world
        fault = resolve(world.authored_settings.plan, world.layer_ids).fault
        in_filter = problem.line and not document.get_all(document.target, "shader")[0]
        if fault and fault in problem.message:
            self.editor.show_panel("segment_plan")
        elif in_filter and any(document.get_all(document.target, "filters")):
            self.editor.show_panel("filter_graph")
        else:
            self.editor.show_panel("inspector")


class ProblemsPanel(Panel):
    """The dock that lists what cannot be drawn as the scene describes it."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.watch: ProblemWatch = editor.service(ProblemWatch)
        self.list = ProblemList(editor)
        self.summary = ElidedLabel(role="muted")
        self.relink = QPushButton("Relink Files…")
        self.relink.clicked.connect(lambda: editor.trigger("assets.relink"))
        copy = icon_button("mdi6.content-copy", "Copy all problems", self._copy)
        vbox(hbox(self.summary, self.relink, copy, margin=4), self.list, on=self, gap=0)
        self.watch.changed.connect(self.on_document)

    def on_document(self) -> None:
        findings = self.list.findings = self.watch.findings
        self.list.empty_text = "" if findings else "No problems. Everything is drawn as written."
        self.list.set_count(len(findings))
        self.summary.setText(
            "Click one to select its cause, or double-click to go there." * bool(findings)
        )
        self.relink.setVisible(any(not finding.problem.warning for finding in findings))

    def _copy(self) -> None:
        QApplication.clipboard().setText("\n".join(map(self.list.text_of, range(self.list.count))))
