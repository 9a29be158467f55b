from editor.panels.history.panel import HistoryPanel
from editor.target import SCENE, EditTarget
from render.scene import Plan, Sprite
from tests.editor.widgets.using import click_row, titles
from tests.editor.widgets.using import show as show


def test_problems_are_counted_while_hidden_and_lead_to_their_cause(window, hand, document):
    panel, rocks = window.panels["problems"], EditTarget.entities(["rock1", "rock2"])

    def look():
        hand.settle()
        panel.watch.throttle.flush()
        return window.status.problems.text()

    document.set(rocks, "shape", None)
    document.set(rocks, "sprite", Sprite("gone.png"))
    document.set(SCENE, "plan", Plan(segments=()))
    assert (look(), panel.isVisible()) == ("2 problems", False)
    tree = window.panels["scene_tree"].tree
    assert "gone.png" in tree.tip_at(titles(tree).index("Rock 1"), 50)
    window.editor.show_panel("problems")
    hand.settle()
    assert [title.partition(":")[0] for title in titles(panel.list)] == ["2 entities", "Scene"]
    click_row(panel.list, 0)
    assert document.target == rocks
    assert "gone.png" in window.panels["inspector"].trouble.text()
    panel.list.activate(1)
    assert window.panels["segment_plan"].repair.isVisible()
    document.history.jump(0)
    assert (look(), panel.list.count) == ("No problems", 0)


def test_a_click_jumps_to_any_step(editor, document, show):
    steps, hill = show(HistoryPanel(editor)).list, EditTarget.entities("hill")
    for angle in (10, 20, 30):
        document.set(hill, "rotation", angle, f"Turn to {angle}")
    for title, angle in (("Turn to 10", 10), ("Turn to 30", 30), ("Start", 0)):
        click_row(steps, title)
        assert document.get(hill, "rotation") == angle
    document.set(hill, "rotation", 5, "Turn to 5")
    assert (titles(steps), steps.current) == (["Start", "Turn to 5"], 1)
