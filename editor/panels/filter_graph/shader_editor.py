"""Edits the selected GLSL node. The text goes into the scene whenever typing pauses."""

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QTabBar, QWidget

from editor.document import Document
from editor.panels.filter_graph.catalog import fragment_text
from editor.panels.filter_graph.code_box import CodeBox
from editor.panels.filter_graph.graph import Path, path_of
from editor.panels.filter_graph.previews import Previews
from editor.panels.filter_graph.session import FilterGraphModel
from editor.panels.filter_graph.settings import fitted, uniforms_of
from editor.target import EditTarget
from editor.throttle import delayed
from editor.widgets import ElidedLabel, hbox, vbox
from render.filters import declared_uniforms
from render.scene import Custom

PAUSE_MS = 500
_FIELDS = ("fragment", "vertex")


class ShaderEditor(QWidget):
    """Edits the selected node's GLSL, and writes it to the document when typing pauses."""

    def __init__(self, session: FilterGraphModel, previews: Previews) -> None:
        super().__init__()
        self._session, self._previews = session, previews
        self._aim: tuple[Document, EditTarget, Path, str] | None = None
        self._shown = ""
        """The text as the scene has it."""
        self.tabs, self.box, self.status = QTabBar(), CodeBox("GLSL"), ElidedLabel()
        self.tabs.setDrawBase(False)
        for name in _FIELDS:
            self.tabs.addTab(name.capitalize())
        vbox(hbox(self.tabs, 1), self.box, hbox(self.status, margin=3), on=self, gap=0)
        self.setMinimumWidth(260)
        self._pause = delayed(self, PAUSE_MS, self.commit)
        self.box.textChanged.connect(self._pause.start)
        self.box.installEventFilter(self)
        self.tabs.currentChanged.connect(self.refresh)
        session.selected.connect(self.refresh)
        session.editor.assets_changed.connect(self.refresh)
        session.editor.interrupted.connect(self.commit)
        previews.updated.connect(self._show_fault)
        self.hide()

    def refresh(self) -> None:
        session, field = self._session, _FIELDS[self.tabs.currentIndex()]
        node = None if session.current is None else session.graph.nodes[session.current]
        step = node.filter if node and isinstance(node.filter, Custom) else None
        aim = None
        if step and node and node.place:
            aim = session.document, session.target, path_of(node.place), field
        if aim != self._aim:
            self.commit()
        text = ""
        if step:
            text = (
                step.vertex if field == "vertex" else fragment_text(step, session.document.assets)
            )
        if aim != self._aim or text != self._shown:
            self._aim, self._shown = aim, text
            self.box.setPlainText(text)
            self._pause.stop()
        self.box.setReadOnly(bool(step and step.file and field == "fragment"))
        self.box.setPlaceholderText("Empty: the standard quad." * (field == "vertex"))
        self.setVisible(step is not None)
        self._show_fault()

    def commit(self) -> None:
        """Write what was typed, and give its uniforms values. Successive pauses are one step."""
        self._pause.stop()
        if self._aim is None or not self.box.document().isModified():
            return
        (document, target, path, field), text = self._aim, self.box.toPlainText()
        self.box.document().setModified(False)
        step = document.get(target, path) if document.has(target) else None
        if not isinstance(step, Custom) or getattr(step, field) != self._shown:
            return  # an undo came first
        self._shown, step = text, replace(step, **{field: text})
        if (uniforms := uniforms_of(self._session.editor, step)) is not None:
            declared = declared_uniforms(fragment_text(step, document.assets) + step.vertex)
            kept = {name: value for name, value in step.uniforms.items() if name in declared}
            step = replace(step, uniforms=kept | fitted(kept, uniforms))
        document.set(target, path, step, "Edit shader", merge=(target, path, field))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.commit()
        return False

    def _show_fault(self) -> None:
        key = self._session.current
        fault = None if key is None else self._previews.faults.get(key)
        in_vertex = fault is not None and "vertex shader:" in fault.message
        self.box.mark(fault.line if fault and in_vertex == bool(self.tabs.currentIndex()) else None)
        self.status.role = "error" if fault else "muted"
        if fault:
            first = fault.message.splitlines()[0]
            cause = first.partition("error")[2].lstrip(" :") if fault.line else ""
            self.status.setText(f"Line {fault.line}: {cause}" if cause else first)
        else:
            self.status.setText(
                "Edit its file; it reloads." if self.box.isReadOnly() else "Compiles as you pause."
            )
        self.status.update()
