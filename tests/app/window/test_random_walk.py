"""A careless user: any action, any answer, any drag in the viewport, any click or key in any panel.

`WALK_SEEDS=2,3` takes other walks.
"""

import os
import random
from fnmatch import fnmatch

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QDrag
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QMenu,
    QMessageBox,
    QProgressDialog,
    QWidget,
)

from app.export_dialog import ExportDialog
from editor.panels.timeline.preview import AnimationPreview
from tests.app.window import full_scene
from tests.editor.fixtures import saved
from tests.editor.hand import ALT, CTRL, LEFT, PLAIN, SHIFT

SEEDS = os.environ.get("WALK_SEEDS", "1").split(",")
ENDS_THE_WALK = {"file.quit", "file.close", "file.reload"}
KEYS = ("Return", "Esc", "Del", "Up", "Down", "Left", "Right", "Space", "F2", "Tab", "M")
TYPED = ("0", "-3.5", "2*4+1", "1e400", "nan", "<b>x", "")


class Walker:
    def __init__(self, hand, seed):
        self.hand, self.window, self.editor = hand, hand.window, hand.editor
        # Timers draw from a stream of their own, so that a seed always gives the same steps.
        self.chance, self.whim = random.Random(seed), random.Random(seed)
        self.folder, self.saves, self.ran = self.editor.document.folder, 0, set()

    def action(self, action_id):
        for _ in range(12):
            self.select()
            if self.window.commands.is_enabled(self.window.commands.declared[action_id]):
                self.ran.add(action_id)
                break
        self.editor.trigger(action_id)

    def play(self):
        self.editor.trigger("play.play")
        for _ in range(3):
            self.hand.click(tuple(map(self.chance.randrange, self.hand.viewport.extent)))
            self.hand.key(self.chance.choice(["Tab", "M", "Return", "Left", "F6", "F7"]))
            self.hand.settle()

    def scrub(self):
        self.editor.document.set_time(self.chance.uniform(0, 2))

    def repaint_source(self):
        full_scene.paint(self.folder / "painting.ora", self.chance.randrange(40))
        self.editor.trigger("file.update")

    def edit_prefab(self):
        document = self.editor.document
        rows = document.world.store("instance").rows().tolist()
        document.select(document.world.ids[self.chance.sample(rows, min(len(rows), 1))].tolist())
        self.editor.trigger("prefab.edit")
        for _ in range(3):
            self.action(self.chance.choice([k for k in self.window.commands.declared if _edits(k)]))
            self.gesture()
        self.editor.trigger("prefab.close")

    def files_to_open(self, *given):
        return [self.file_to_open(*given)[0]], ""

    def file_to_open(self, _parent, _title, _folder, filters=""):
        """Mostly of the kind that is asked for."""
        files = sorted(file for file in self.folder.iterdir() if file.is_file())
        patterns = filters.partition("(")[2].partition(")")[0].split()
        fitting = [file for file in files if any(fnmatch(file.name, each) for each in patterns)]
        chosen = self.whim.choice(fitting if fitting and self.whim.random() < 0.8 else files)
        return str(chosen), ""

    def file_to_save(self, *_, **__):
        self.saves += 1
        return str(self.folder / f"saved-{self.saves}"), ""

    def decide(self, dialog):
        if isinstance(dialog, ExportDialog):
            if dialog.kind.currentIndex() == 0:
                dialog.kind.setCurrentIndex(self.whim.randrange(dialog.kind.count()))
            dialog.look.setCurrentIndex(self.whim.randrange(dialog.look.count()))
            dialog.seconds.setValue(0.1)
        if isinstance(dialog, QMessageBox):
            print("asked:", dialog.text())
            buttons = dialog.buttons()
            self.whim.choice([b for b in buttons if "Details" not in b.text()]).click()
        elif isinstance(dialog, QFileDialog):  # with nothing chosen, it would stay open
            dialog.reject()
        else:
            dialog.accept()

    def cancel_some(self, set_value):
        def progress(dialog, done):
            set_value(dialog, done)
            if self.whim.random() < 0.05:
                dialog.cancel()

        return progress

    def select(self):
        document, chance = self.editor.document, self.chance
        world = document.world
        ids = [each for x in world.layers for each in world.ids[world.tree.order(x.id)].tolist()]
        if chance.random() < 0.25 and world.layers:
            document.select_layers([chance.choice(world.layers).id])
        else:
            document.select(chance.sample(ids, min(len(ids), chance.choice([0, 1, 1, 1, 3]))))

    def gesture(self):
        hand, chance = self.hand, self.chance
        hand.viewport.set_tool(chance.choice(list(hand.viewport.tools)))
        anywhere = [tuple(map(chance.randrange, hand.viewport.extent)) for _ in range(2)]
        start = chance.choice([anywhere[0], *(each.position for each in hand.viewport.handles())])
        if chance.random() < 0.2:
            hand.double_click(start)
        else:
            hand.drag(start, anywhere[1], chance.choice([PLAIN, PLAIN, SHIFT, CTRL, ALT]))

    def poke(self, panel_id):
        self.editor.show_panel(panel_id)
        QApplication.processEvents()
        panel, chance = self.window.panels[panel_id], self.chance
        shown = [each for each in panel.findChildren(QWidget) if not each.visibleRegion().isEmpty()]
        if not shown:
            return
        area = (chosen := chance.choice(shown)).visibleRegion().boundingRect()
        at = QPoint(
            chance.randint(area.left(), area.right()), chance.randint(area.top(), area.bottom())
        )
        at = chosen.mapTo(self.window, at)
        handle, roll = self.window.windowHandle(), chance.random()
        if roll < 0.15 and (under := self.window.childAt(at)):
            place = under.mapFrom(self.window, at)
            event = QContextMenuEvent(QContextMenuEvent.Mouse, place, under.mapToGlobal(place))
            QApplication.sendEvent(under, event)
        elif roll < 0.35:
            end = at + QPoint(chance.randint(-60, 60), chance.randint(-60, 60))
            QTest.mousePress(handle, LEFT, PLAIN, at)
            QTest.mouseMove(handle, end)
            QTest.mouseRelease(handle, LEFT, PLAIN, end)
        else:
            (QTest.mouseDClick if roll < 0.45 else QTest.mouseClick)(handle, LEFT, PLAIN, at)
        if chance.random() < 0.5 and not QApplication.activePopupWidget():
            self.hand.key("Ctrl+A")
            for letter in chance.choice(TYPED):
                QTest.keyClick(handle, letter)
            self.hand.key("Return")
            self.hand.key(chance.choice(KEYS))

    def answer(self):
        """Takes something from an open menu, and ends whatever else waits for the user."""
        QDrag.cancel()
        if popup := QApplication.activePopupWidget():
            if isinstance(popup, QMenu):
                entries = [
                    a for a in popup.actions() if a.isEnabled() and a.text() and not a.menu()
                ]
                popup.setActiveAction(self.whim.choice(entries or [None]))
            QTest.keyClick(popup.focusWidget() or popup, Qt.Key_Return)
            if popup := QApplication.activePopupWidget():
                popup.close()

    def tidy(self):
        self.answer()
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible():
                dialog.reject()
        self.hand.settle()


def _edits(action_id):
    return action_id.startswith(("add.", "arrange.", "edit.", "prefab."))


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_raises_and_undoing_all_restores_the_bytes(
    window, hand, document, dialogs, monkeypatch, seed
):
    window.resize(1000, 620)
    full_scene.fill(hand)
    before, walker = saved(document), Walker(hand, seed)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", walker.files_to_open)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", walker.file_to_open)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", walker.file_to_save)
    monkeypatch.setattr(QProgressDialog, "setValue", walker.cancel_some(QProgressDialog.setValue))
    dialogs.answers = [walker.decide] * 10_000
    steps = [(walker.action, key) for key in window.commands.declared if key not in ENDS_THE_WALK]
    steps += [(walker.gesture,), (walker.select,)] * 15
    steps += [(walker.play,), (walker.scrub,), (walker.repaint_source,), (walker.edit_prefab,)] * 3
    steps += [(walker.poke, key) for key in window.docks.docks] * 10
    walker.chance.shuffle(steps)
    patience = QTimer(window, interval=5, timeout=walker.answer)
    patience.start()
    for step, *arguments in steps:
        print(step.__name__, *arguments)
        step(*arguments)
        walker.tidy()
        if step != walker.action or walker.chance.random() < 0.3:
            hand.viewport.take_over(None)
            window.editor.service(AnimationPreview).pause()
            window.editor.activate(document)
            window.workspace.show_document()
    patience.stop()
    print(document.history.undo_labels)
    assert len(document.history) > 20 and len(walker.ran) > 0.85 * len(window.commands.declared)
    document.history.jump(len(document.history))
    after = saved(document)
    document.history.jump(0)
    assert saved(document) == before
    document.history.jump(len(document.history))
    assert saved(document) == after
    assert window.files.save_to(document, file := document.folder / "walked.scene.json")
    assert window.files.close(document) and saved(window.files.open(file)) == after
    assert not [each for each in document.folder.rglob(".*") if "multiplane-lock" in each.name]
