"""A careless user: any action, any drag in the viewport, any click or key in any panel."""

import os
import random

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QDrag
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QWidget

from tests.editor.fixtures import saved
from tests.editor.hand import ALT, CTRL, LEFT, PLAIN, SHIFT

SEEDS = os.environ.get("WALK_SEEDS", "1").split(",")
ENDS_THE_WALK = {"file.quit", "file.close", "file.reload"}
KEYS = ("Return", "Esc", "Del", "Up", "Down", "Left", "Right", "Space", "F2", "Tab", "M")
TYPED = ("0", "-3.5", "2*4+1", "1e400", "nan", "<b>x", "")


class Walker:
    def __init__(self, hand, seed):
        self.hand, self.window, self.editor = hand, hand.window, hand.editor
        self.chance = random.Random(seed)

    def action(self, action_id):
        self.select()
        self.editor.trigger(action_id)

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
                popup.setActiveAction(self.chance.choice(entries or [None]))
            QTest.keyClick(popup.focusWidget() or popup, Qt.Key_Return)
            if popup := QApplication.activePopupWidget():
                popup.close()

    def tidy(self):
        self.answer()
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible():
                dialog.reject()
        self.hand.settle()


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_raises_and_undoing_all_restores_the_bytes(window, hand, document, seed):
    before, walker = saved(document), Walker(hand, seed)
    window.resize(1000, 620)
    steps = [(walker.action, key) for key in window.commands.declared if key not in ENDS_THE_WALK]
    steps += [(walker.gesture,), (walker.select,)] * 15
    steps += [(walker.poke, key) for key in window.panels] * 10
    walker.chance.shuffle(steps)
    patience = QTimer(window, interval=5, timeout=walker.answer)
    patience.start()
    for step, *arguments in steps:
        print(step.__name__, *arguments)
        step(*arguments)
        walker.tidy()
        if step != walker.action or walker.chance.random() < 0.3:
            hand.viewport.take_over(None)
            window.editor.activate(document)
            window.workspace.show_document()
    patience.stop()
    print(document.history.undo_labels)
    assert len(document.history) > 20
    document.history.jump(len(document.history))
    after = saved(document)
    document.history.jump(0)
    assert saved(document) == before
    document.history.jump(len(document.history))
    assert saved(document) == after
    assert window.files.save_to(document, document.folder / "walked.scene.json")
