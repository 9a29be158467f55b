"""The tree's rows: how they look, and what clicking and dragging them does."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from editor import theme
from editor.context import Editor
from editor.edits import entities, layers
from editor.panels.problems import ProblemWatch
from editor.panels.scene_tree.folds import TreeFolds
from editor.panels.scene_tree.lines import (
    SCENE_LINE,
    CollapsedIds,
    are_layers,
    layer_index,
    layer_line,
    lines_of,
    matches,
)
from editor.panels.scene_tree.thumbnails import SIDE, RowThumbnails
from editor.panels.segment_plan.solo import Solo
from editor.target import EditTarget, entity_title, title_of
from editor.widgets.controls import paint_text
from editor.widgets.icons import (
    FILTER_ICON,
    ICON,
    LAYER_ICON,
    SCENE_ICON,
    component_icon,
    entity_icon,
    paint_icon,
)
from editor.widgets.outline_list import SLOT, DropTarget, OutlinerList
from editor.widgets.row_list import SelectMode
from render.ecs import InsertionPoint
from render.ecs.hierarchy import NO_PARENT
from render.ecs.rows import NO_ROWS, Column, Rows, as_rows
from render.scene import Layer

INDENT = 14
MAX_INDENT = 8
_BADGES = {"filters": FILTER_ICON, **{n: component_icon(n) for n in ("animation", "script")}}


class SceneTreeView(OutlinerList):
    """The scene, its layers and their entities as rows, front on top. Dragging reparents."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Layers and entities")
        self.lines: Rows = NO_ROWS
        self.search = ""
        self._layers: tuple[str, ...] = ()
        self._selected: Column = np.zeros(0, bool)
        self._folds = TreeFolds(editor.settings)
        self.thumbnails = RowThumbnails(self, editor)
        self.thumbnails.files.arrived.connect(self.viewport().update)
        self._solo: Solo = editor.service(Solo)
        self._solo.changed.connect(self.viewport().update)
        editor.documents_changed.connect(self._keep_folds)
        self._problems: ProblemWatch = editor.service(ProblemWatch)
        self._problems.changed.connect(self.viewport().update)
        self._choosing = False

    @property
    def folds(self) -> CollapsedIds:
        return self._folds.of(self.document)

    def refill(self) -> None:
        world = self.document.world
        self.lines, self._layers = lines_of(world, self.folds, self.search), world.layer_ids
        self._mark_selection()
        if self.search.strip():
            self.empty_text = "Nothing matches." if len(self.lines) == 1 else ""
        else:
            self.empty_text = "" if len(world) else "Drop art on the viewport, or use the Add menu."
        self.set_count(len(self.lines))

    def show_selection(self) -> None:
        """Repaint the selection. If it was made elsewhere, expand its parents and scroll to it."""
        world, selection = self.document.world, self.document.selection
        self._mark_selection()
        self.viewport().update()
        if self._choosing:
            return
        if selection:
            last, folds = int(selection.rows[-1]), self.folds
            above = {
                world.ids[row] for row in world.tree.ancestors(last) if folds.holds(world, row)
            }
            if above or world.tree.layer_of(last) in folds.layers:
                folds.expand(above)
                folds.layers -= {world.tree.layer_of(last)}
                self.refill()
        if (row := self.row_of_selection()) is not None:
            self.reveal(row)

    def select_matches(self) -> None:
        """Without the parents that are listed only to lead to them."""
        rows = self.lines[self.lines >= 0][::-1]
        self.document.select_rows(rows[matches(self.document.world, rows, self.search)])

    def row_of_selection(self) -> int | None:
        selection = self.document.selection
        if selection.layers:
            line = layer_line(self._layers.index(selection.layers[-1]))
        elif selection:
            line = int(selection.rows[-1])
        else:
            return None
        return next(iter(np.flatnonzero(self.lines == line).tolist()), None)

    def fold_all(self) -> None:
        """Collapse everything, or expand everything if all layers are collapsed already."""
        world, folds = self.document.world, self.folds
        folding = not folds.layers >= set(world.layer_ids)
        folds.layers = set(world.layer_ids) if folding else set()
        folds.entities = set(world.ids[world.alive & (world.tree.size > 1) & folding].tolist())
        self._keep_folds()
        self.refill()

    # Rows

    def target_of(self, row: int) -> EditTarget | None:
        line = self.lines[row]
        if line >= 0:
            return EditTarget.entities(self.document.world.ids[line])
        return None if line == SCENE_LINE else EditTarget.layers(self._layer(row).id)

    def text_of(self, row: int) -> str:
        target = self.target_of(row)
        return title_of(self.document.world, target) if target else "Scene"

    def tip_at(self, row: int, x: int) -> str:
        if self.lines[row] == SCENE_LINE:
            return "The stage, the camera and the ambient light"
        problems = self._problems.of(self.target_of(row)) if self.slot_at(x) > 1 else []
        return "\n".join([super().tip_at(row, x), *(problem.message for problem in problems[:5])])

    def is_selected(self, row: int) -> bool:
        line, selection = self.lines[row], self.document.selection
        if line >= 0:
            return bool(self._selected[line])
        return (
            self._layer(row).id in selection.layers
            if line != SCENE_LINE
            else not selection.target.ids
        )

    def name_left(self, row: int) -> int:
        line = self.lines[row]
        depth = 1 + min(int(self.document.world.tree.depth[line]), MAX_INDENT) if line >= 0 else 0
        return 2 + depth * INDENT + 2 * ICON + 4 - ICON * int(line == SCENE_LINE)

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        world, line, left = self.document.world, int(self.lines[row]), self.name_left(row)
        icon, shown, badges = SCENE_ICON, True, []
        if line >= 0:
            icon, values = entity_icon(world, line), world.authored
            shown = bool(values["visible"][[line, *world.tree.ancestors(line)]].all())
            shown &= self._solo.shows(world.tree.layer_of(line) or "")
            badges = [(i, "muted") for n, i in _BADGES.items() if world.authored_component(line, n)]
            self.paint_switches(painter, area, values["visible"][line], values["locked"][line])
        elif line != SCENE_LINE:
            layer = self._layer(row)
            icon, shown = LAYER_ICON, self._solo.shows(layer.id)
            badges = [(FILTER_ICON, "muted")] * bool(layer.filters)
            if not self.is_selected(row):
                painter.fillRect(area, theme.color("panel"))
            self.paint_switches(painter, area, layer.visible, layer.locked)
        if problems := self._problems.of(self.target_of(row)):
            badges.append(
                ("mdi6.alert", "warning" if all(p.warning for p in problems) else "error")
            )
        for slot, badge in enumerate(badges, 2):
            self.paint_slot(painter, area, slot, *badge)
        if (is_open := self._is_open(row)) is not None:
            arrow = "mdi6.chevron-down" if is_open else "mdi6.chevron-right"
            paint_icon(painter, left - 2 * ICON - 5, area, arrow, "muted")
        current = icon == LAYER_ICON and self._layer(row).id == self.document.current_layer
        tile = QRect(left - SIDE - 3, area.top() + 1, SIDE, SIDE)
        if line < 0 or not self.thumbnails.paint(painter, tile, line):
            paint_icon(painter, left - ICON - 4, area, icon, "accent" if current else "muted")
        font = painter.font()
        font.setBold(line < 0)
        painter.setFont(font)
        text = entity_title(world, line) if line >= 0 else self.text_of(row)
        room = area.adjusted(left, 0, -SLOT * (2 + len(badges)), 0)
        role = "accent" if line >= 0 and world.part_level[line] > 0 else "text"
        paint_text(painter, room, text, role if shown else "disabled")

    def _layer(self, row: int) -> Layer:
        return self.document.world.authored_layer(self._layers[layer_index(self.lines[row])])

    # Folding

    def _is_open(self, row: int) -> bool | None:
        """Whether a row is expanded, or None if it cannot be expanded."""
        world, line = self.document.world, self.lines[row]
        if line == SCENE_LINE or self.search.strip():
            return None
        if line >= 0:
            return not self.folds.holds(world, int(line)) if world.tree.size[line] > 1 else None
        key = self._layer(row).id
        return key not in self.folds.layers if len(world.tree.order(key)) else None

    def _toggle_fold(self, row: int) -> None:
        if target := self.target_of(row):
            folded = self.folds.layers if target.kind == "layers" else self.folds.entities
            if target.kind == "entities" and not self._is_open(row):
                self.folds.expand(set(target.ids))
            else:
                folded ^= set(target.ids)
            self._keep_folds()
            self.refill()

    def _keep_folds(self) -> None:
        self._folds.keep(self.document)

    def press_control(self, row: int, point: QPoint) -> bool:
        on_arrow = -2 * ICON - 8 <= point.x() - self.name_left(row) < -ICON - 4
        if on_arrow and self._is_open(row) is not None:
            self._toggle_fold(row)
            return True
        return super().press_control(row, point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, right = self.current, event.key() == Qt.Key.Key_Right
        if row < 0 or not (right or event.key() == Qt.Key.Key_Left):
            super().keyPressEvent(event)
        elif self._is_open(row) is (not right):
            self._toggle_fold(row)
        elif not right and (line := self.lines[row]) >= 0:
            world = self.document.world
            if (parent := world.tree.parent[line]) == NO_PARENT:
                self.document.select_layers([world.tree.layer_of(line) or ""])
            else:
                self.document.select([world.ids[parent]])

    # Selecting

    def choose(self, rows: Sequence[int], how: SelectMode) -> None:
        """The last row says whether layers or entities are meant."""
        lines, document = self.lines[as_rows(rows)], self.document
        self._choosing = True
        try:
            if not len(lines) or lines[-1] == SCENE_LINE:
                document.select()
            elif lines[-1] < 0:
                chosen = map(layer_index, lines[are_layers(lines)])
                self.choose_layers([self._layers[index] for index in chosen], how)
            else:
                new, old = lines[lines >= 0], document.selection.rows
                if how == "toggle" and self._selected[new[0]]:
                    new = old[old != new[0]]
                elif how != "only":
                    new = np.concatenate([old, new[~self._selected[new]]])
                document.select_rows(new)
        finally:
            self._choosing = False

    def _mark_selection(self) -> None:
        self._selected = np.zeros(self.document.world.capacity, bool)
        self._selected[self.document.selection.rows] = True

    def menu_actions(self) -> Sequence[str]:
        editing = ("edit.rename", "edit.cut", "edit.copy", "edit.paste", "edit.duplicate")
        arranging = ("group", "ungroup", "hide", "lock", "front", "back")
        own = ("view.frame",) if self.document.selection else ("layer.add", "layer.solo")
        prefab = "prefab.make", "prefab.edit", "prefab.unpack"
        arrange = (f"arrange.{name}" for name in arranging)
        return *editing, "edit.delete", "", *arrange, "", *prefab, "", *own

    # Dropping

    def drop_at(self, point: QPoint) -> DropTarget | None:
        row = self.rowAt(point.y())
        beyond = row < 0 and point.y() > 0
        row = self.count - 1 if beyond else max(row, 1)
        if not 0 < row < self.count:
            return None
        area = self.area_of(row)
        share = (point.y() - area.top()) / area.height()
        if self.document.selection.layers:
            return self._layer_drop(row, in_front=self.lines[row] < 0 and share < 0.5)
        world, line = self.document.world, int(self.lines[row])
        move = partial(entities.move, self.document, self.document.selection.ids)
        if line < 0:
            return DropTarget(area, partial(move, InsertionPoint(self._layer(row).id)))
        if beyond:
            layer = world.tree.layer_of(line)
            behind_all = InsertionPoint(layer, before=world.ids[world.tree.order(layer)[0]])
            return DropTarget(_line(area, INDENT + ICON, below=True), partial(move, behind_all))
        into = 0.25 <= share <= 0.75 or (share > 0.75 and bool(self._is_open(row)))
        if self._selected[[*world.tree.ancestors(line), *[line] * into]].any():
            return None
        if into:
            return DropTarget(area, partial(move, InsertionPoint(parent=world.ids[line])))
        spot = entities.spot_of(world, line)
        spot = spot._replace(before=world.ids[line]) if share > 0.5 else spot
        return DropTarget(
            _line(area, self.name_left(row) - ICON - 4, share > 0.5), partial(move, spot)
        )

    def _layer_drop(self, row: int, in_front: bool) -> DropTarget:
        """Beside the layer that the row belongs to."""
        heads = np.flatnonzero(are_layers(self.lines))
        at = int(np.searchsorted(heads, row, "right")) - 1
        index = layer_index(self.lines[heads[at]]) + in_front
        moving = self.document.selection.layers
        before = next((key for key in self._layers[index:] if key not in moving), None)
        edge = heads[at] if in_front else [*heads, self.count][at + 1] - 1
        mark = _line(self.area_of(int(edge)), 0, below=not in_front)
        return DropTarget(mark, partial(layers.move, self.document, moving, before))


def _line(area: QRect, left: int, below: bool) -> QRect:
    return QRect(left, area.top() + area.height() * below, area.width() - left, 0)
