"""The panel, by mouse and keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from assets import decode_scene
from editor.document import Document
from editor.panels.filter_graph import presets
from editor.panels.filter_graph.catalog import STARTING_SHADER, filter_options
from editor.panels.filter_graph.graph import MAIN, OUTPUT, SOURCE, NodeGraph
from editor.panels.filter_graph.panel import FilterGraphPanel
from editor.target import SCENE, EditTarget
from editor.widgets.field import FieldEdit
from editor.widgets.search_popup import SearchPopup
from render.filters import FilterChain, check, register_filter
from render.scene import (
    Animation,
    Blur,
    ColorMatrix,
    Custom,
    Data,
    Displacement,
    Glow,
    Graph,
    Haze,
    Key,
    Mix,
    Pass,
    PluginFilter,
    Track,
)  # fmt: skip
from tests.editor.fixtures import discard, saved
from tests.editor.hand import pinch

HERO, FAR = EditTarget.entities("hero"), EditTarget.layers("far")
INVERT, GREEN = ColorMatrix(preset="invert"), Haze("#00ff00", 1)
VEIL = Graph((Pass(Blur()), Pass(Haze()), Pass(Mix(), "original", textures={"uOver": 1})))
CTRL, SHIFT, PLAIN = Qt.ControlModifier, Qt.ShiftModifier, Qt.NoModifier


@pytest.fixture
def panel(request, qapp, qtbot):
    """In the main window for tests that ask for it, and else alone, which is quicker."""
    if "window" in request.fixturenames:
        window = request.getfixturevalue("window")
        window.editor.show_panel("filter_graph")
        found = window.findChild(FilterGraphPanel)
    else:
        found = FilterGraphPanel(request.getfixturevalue("editor"))
        found.resize(1100, 320)
        with qtbot.waitExposed(found):
            found.show()
        found.activateWindow()
    found.document.select_target(HERO)
    qapp.processEvents()
    yield found
    if found.isWindow():
        discard(found)


def give(panel, *filters, target=HERO):
    panel.document.select_target(target)
    panel.document.set(target, "filters", filters)
    panel.document.flush()
    panel.board.setFocus()


def chain(panel):
    return panel.document.get(panel.session.target, "filters")


def kinds(panel):
    return [type(node.filter) for node in NodeGraph(chain(panel)).nodes.values()]


def mouse(widget, points, keys=PLAIN, button=Qt.LeftButton, release=True):
    steps = [(QEvent.MouseButtonPress, points[0]), *((QEvent.MouseMove, p) for p in points[1:])]
    for kind, at in steps + [(QEvent.MouseButtonRelease, points[-1])] * release:
        event = QMouseEvent(
            kind, QPointF(at), QPointF(widget.mapToGlobal(at)), button, button, keys
        )
        QApplication.sendEvent(widget, event)


def drag(panel, *points, **options):
    mouse(panel.board, [panel.board.transform.map(point) for point in points], **options)


def body(panel, key):
    return panel.board.layout_now.picture(key).center()


def press(panel, key, held=PLAIN):
    QTest.keyClick(panel.window().windowHandle(), key, held)


@pytest.fixture
def one_step(panel):
    """Runs an edit, and checks that one undo takes it back and one redo brings it again."""

    def run(edit):
        history, before = panel.document.history, saved(panel.document)
        history.seal()
        edit()
        after = saved(panel.document)
        assert after != before
        history.undo()
        assert saved(panel.document) == before
        history.redo()
        assert saved(panel.document) == after
        panel.document.flush()

    return run


def search(panel, text):
    popup = [each for each in panel.findChildren(SearchPopup) if each.isVisible()][-1]
    QTest.keyClicks(popup.search, text)
    QTest.keyClick(popup.search, Qt.Key_Return)


def centre_of(picture):
    return picture.pixelColor(picture.width() // 2, picture.height() * 6 // 10).name()


def test_search_adds_after_the_selected_node(panel, one_step):
    give(panel, Blur(), Haze())
    drag(panel, body(panel, 0))
    press(panel, Qt.Key_A, SHIFT)
    one_step(lambda: search(panel, "glow"))
    assert chain(panel) == (Blur(), Glow(), Haze())


def test_every_filter_can_be_added_and_has_a_form(window, panel):
    for option in filter_options():
        panel.session.add(option.value)
        assert panel.settings.forms[""].kind is type(option.value[0])
    panel.previews.refresh()
    assert all(fault.warning for fault in panel.previews.faults.values())


def test_wires_build_a_branch_and_a_cycle_is_refused(panel, one_step, qtbot):
    give(panel, Blur(), Haze(), Mix())
    layout = panel.board.layout_now
    one_step(lambda: drag(panel, layout.outlet(1), layout.inlet(2, "uOver")))
    layout = panel.board.layout_now
    one_step(lambda: drag(panel, layout.outlet(SOURCE), layout.inlet(2, MAIN)))
    assert chain(panel) == (VEIL,)
    assert not panel.stack_button.isEnabled()
    layout = panel.board.layout_now
    with qtbot.waitSignal(panel.editor.message) as said:
        drag(panel, layout.outlet(2), layout.inlet(0, MAIN))
    assert "cycle" in said.args[0]
    assert chain(panel) == (VEIL,)


def test_a_wire_let_go_over_nothing_starts_a_branch(panel):
    give(panel, Blur())
    drag(panel, panel.board.layout_now.outlet(SOURCE), QPointF(170, 140))
    search(panel, "haze")
    graph = NodeGraph(chain(panel))
    assert (graph.output, graph.nodes[1].inputs) == (0, {MAIN: SOURCE})


def test_a_node_dropped_on_a_wire_goes_into_it(panel, one_step):
    give(panel, Blur(), Haze(), Glow())
    layout = panel.board.layout_now
    grip = layout.inlet(2, MAIN) + QPointF(60, 0)
    one_step(lambda: drag(panel, grip, (layout.outlet(0) + layout.inlet(1, MAIN)) / 2))
    assert kinds(panel) == [Blur, Glow, Haze]
    boxes = [panel.board.layout_now.box(key) for key in range(3)]
    assert boxes[0].right() < boxes[1].left() and boxes[1].right() < boxes[2].left()


def test_places_are_saved_and_arranging_forgets_them(panel, one_step):
    give(panel, Blur(), Haze())
    x, y = panel.board.layout_now.places[1]
    one_step(lambda: drag(panel, body(panel, 1), body(panel, 1) + QPointF(30, 70)))
    hero = decode_scene(saved(panel.document)).layers[2].entities[0]
    assert hero.filters[1].node == (x + 30, y + 70)
    one_step(lambda: press(panel, Qt.Key_L))
    assert chain(panel) == (Blur(), Haze())


@pytest.mark.parametrize("interruption", ["escape", "focus", "undo"])
def test_an_interrupted_drag_changes_nothing(window, panel, interruption):
    give(panel, Blur())
    give(panel, Blur(), Haze())
    end = body(panel, 0) + QPointF(0, 60)
    drag(panel, body(panel, 0), end, release=False)
    if interruption == "focus":
        panel.board.clearFocus()
    else:
        press(panel, *{"escape": [Qt.Key_Escape], "undo": [Qt.Key_Z, CTRL]}[interruption])
    QTest.mouseRelease(panel.board, Qt.LeftButton, PLAIN, panel.board.transform.map(end).toPoint())
    assert chain(panel)[0] == Blur()


def test_the_knife_cuts_wires(panel, one_step):
    give(panel, VEIL)
    at = panel.board.layout_now.inlet(2, "uOver") - QPointF(12, 0)
    one_step(
        lambda: drag(
            panel, at - QPointF(0, 25), at + QPointF(0, 25), keys=CTRL, button=Qt.RightButton
        )
    )
    assert NodeGraph(chain(panel)).nodes[2].inputs == {MAIN: SOURCE}


def test_mute_copy_and_paste(window, panel, one_step):
    give(panel, VEIL)
    press(panel, Qt.Key_A, CTRL)
    press(panel, Qt.Key_C, CTRL)
    one_step(lambda: press(panel, Qt.Key_M))
    assert not any(each.filter.enabled for each in chain(panel)[0].passes)
    give(panel, Glow(), target=FAR)
    one_step(lambda: press(panel, Qt.Key_V, CTRL))
    assert chain(panel) == (Glow(), VEIL)


def test_deleting_many_wired_nodes_at_once_then_undo_and_redo(panel, one_step, hand):
    give(panel, INVERT, VEIL, VEIL, GREEN)
    before, layout = hand.picture(), panel.board.layout_now
    drag(
        panel,
        layout.box(1).topLeft() - QPointF(10, 140),
        layout.box(6).bottomRight() + QPointF(-5, 140),
    )
    assert panel.session.selection == set(range(1, 7))
    panel.board.setFocus()
    one_step(lambda: press(panel, Qt.Key_Delete))
    assert chain(panel) == (INVERT, GREEN)
    assert "hero" in panel.document.world
    panel.document.history.undo()
    panel.previews.refresh()
    assert np.array_equal(hand.picture(), before)
    assert panel.previews.pictures.keys() == {SOURCE, OUTPUT, *range(8)}


def test_the_stack_reorders_and_mutes_and_keyframes_follow(panel, one_step):
    give(panel, Blur(), Haze(), Glow())
    tracks = [
        Track(field, (Key(0, 0.5),)) for field in ("filters.1.amount", "filters.2.alpha", "alpha")
    ]
    panel.document.set(HERO, "animation", Animation(tracks=tuple(tracks)))
    panel.stack_button.click()
    rows = panel.stack.viewport()
    one_step(lambda: mouse(rows, [QPoint(120, 90), QPoint(120, 2)]))
    one_step(lambda: mouse(rows, [QPoint(10, 50)]))
    assert chain(panel) == (Glow(), Blur(enabled=False), Haze())
    panel.session.select([0])
    one_step(panel.session.delete)
    assert [t.field for t in panel.document.get(HERO, "animation").tracks] == [
        "filters.1.amount",
        "alpha",
    ]


def test_a_nodes_fields_and_scale_are_edited_in_place(panel, one_step):
    give(panel, Blur())
    panel.session.select([0])
    one_step(lambda: panel.settings.scale.submit(FieldEdit(("scale",), 0.5)))
    panel.session.select([0])
    one_step(lambda: panel.settings.forms[""].submit(FieldEdit(("radius", 0), 9)))
    assert chain(panel) == (Graph((Pass(Blur((9, 4)), scale=0.5),)),)


def test_each_node_has_a_live_thumbnail_and_a_time(window, panel, qtbot):
    previews = panel.previews
    qtbot.waitUntil(lambda: previews.pictures and centre_of(previews.pictures[SOURCE]) == "#dc2828")
    give(panel, INVERT, GREEN)
    previews.refresh()
    seen = [centre_of(previews.pictures[key]) for key in (SOURCE, 0, 1, OUTPUT)]
    assert seen == ["#dc2828", "#23d7d7", "#00ff00", "#00ff00"]
    panel.document.set(HERO, "tint", "#000000")
    qtbot.waitUntil(lambda: centre_of(previews.pictures[0]) == "#ffffff")
    panel.document.history.undo()
    qtbot.waitUntil(lambda: centre_of(previews.pictures[0]) == "#23d7d7")
    previews.measure()
    assert previews.seconds[OUTPUT] == pytest.approx(previews.seconds[0] + previews.seconds[1])
    assert min(previews.seconds.values()) > 0


@pytest.mark.parametrize("target", [HERO, EditTarget.layers("actors"), SCENE])
def test_the_viewport_shows_any_node_or_a_wipe_and_saves_neither(panel, hand, target):
    def hero_color():
        x, y = hand.at("hero", 4, 4)
        return "#" + bytes(hand.picture()[round(y), round(x), :3].tolist()).hex()

    hand.hide_overlays()
    give(panel, INVERT, GREEN, target=target)
    before = saved(panel.document)
    drag(panel, body(panel, 0), keys=CTRL | SHIFT)
    assert hero_color() == "#23d7d7"
    drag(panel, body(panel, SOURCE), keys=CTRL | SHIFT)
    assert hero_color() == "#dc2828"
    assert saved(panel.document) == before
    panel.previews.refresh()
    assert centre_of(panel.previews.pictures[OUTPUT]) in ("#00ff00", "#000000")
    panel.preview_button.click()
    assert hero_color() == "#00ff00"
    panel.wipe_button.click()
    panel.editor.viewport.wipe.at = 0.95
    panel.editor.viewport.update()
    assert hero_color() == "#dc2828"
    panel.document.select(["hill"])
    assert hero_color() == "#00ff00"


def test_the_glsl_editor_marks_the_line_keeps_the_picture_and_makes_fields(panel, hand, qtbot):
    give(panel, Custom(STARTING_SHADER, uniforms={"amount": 0.5}))
    panel.session.select([0])
    good, box = hand.picture(), panel.code.box

    def type_over(text):
        box.selectAll()
        box.insertPlainText(text)

    type_over(STARTING_SHADER.replace("pixel.rgb", "pixl.rgb"))
    qtbot.waitUntil(lambda: box.marked_line == 10)
    assert "pixl" in panel.code.status.text()
    assert np.array_equal(hand.picture(), good)
    declared = "uniform vec3 shade = vec3(0, 1, 0); uniform int count; uniform bool flip;"
    type_over(
        STARTING_SHADER.replace("uniform float amount = 1.0;", declared).replace(
            "amount", "shade * float(flip ? count : 0)"
        )
    )
    qtbot.waitUntil(lambda: box.marked_line is None)
    assert chain(panel)[0].uniforms == {"shade": (0, 1, 0), "count": 1, "flip": True}
    form = panel.settings.forms["uniforms"]
    assert list(form.rows) == ["shade", "count", "flip"]
    form.submit(FieldEdit(("shade", 0), 0.25))
    assert chain(panel)[0].uniforms["shade"] == (0.25, 1, 0)
    for _ in range(2):
        panel.document.history.undo()
    panel.document.flush()
    assert box.toPlainText() == STARTING_SHADER


def test_typing_is_kept_when_the_selection_moves_on(panel):
    give(panel, Custom(STARTING_SHADER))
    panel.session.select([0])
    panel.code.box.appendPlainText("// mine")
    panel.document.select(["hill"])
    assert panel.document.get(HERO, "filters")[0].fragment.endswith("// mine")
    assert panel.document.get(EditTarget.entities("hill"), "filters") == ()


def test_a_saved_preset_works_in_a_scene_in_another_folder(panel, dialogs, tmp_path, qtbot):
    give(panel, VEIL, Displacement("disc.png"))
    dialogs.answers.append(lambda dialog: (dialog.setTextValue("../My <b>look"), dialog.accept()))
    panel.save_preset()
    folder = presets.user_folder(panel.editor.data_folder)
    (folder / "broken.json").write_text("{")
    other = Document(folder=tmp_path / "other")
    panel.editor.add_document(other)
    with qtbot.waitSignal(panel.editor.message) as said:
        panel.add_button.click()
    assert "broken.json" in said.args[0]
    search(panel, "my <b>look")
    assert other.get(SCENE, "filters") == (VEIL, Displacement("../project/disc.png"))


def test_the_shipped_presets_build(open_engine):
    found, faults = presets.read_presets(presets.SHIPPED)
    assert not faults
    assert {"Depth of field", "Heat haze", "CRT", "Underwater"} <= {each.name for each in found}
    resources = open_engine(None).renderer.resources
    assert [problem for each in found for problem in check(each.filters, resources)] == []


def test_depth_sets_parallax_blur_and_haze_as_ordinary_values(panel, one_step):
    assert not panel.depth_slider.isVisible()
    give(panel, Glow(), Haze("#102030"), target=FAR)
    slider = panel.depth_slider.slider

    def slide(*values):
        slider.setSliderDown(True)
        for value in values:
            slider.setValue(value)
        slider.setSliderDown(False)

    one_step(lambda: slide(70, 90, 100))
    assert panel.document.get(FAR, "parallax") == (0.1, 0.1)
    assert chain(panel) == (Glow(), Haze("#102030", 0.6), Blur((12, 12)))
    one_step(lambda: slide(0))
    assert panel.document.get(FAR, "parallax") == (1, 1)
    assert chain(panel) == (Glow(), Haze("#102030", 0))


class Dim(Data, frozen=True):
    """Darkens."""

    keep: float = 0.5


def test_a_plugins_filter_is_found_and_edited(panel):
    unregister = register_filter(
        "test.dim", Dim, "uniform float uKeep; vec4 apply() { return source() * uKeep; }"
    )
    try:
        panel.add_button.click()
        search(panel, "dim")
        panel.settings.forms["settings"].submit(FieldEdit(("keep",), 0.25))
        assert chain(panel) == (PluginFilter(name="test.dim", settings={"keep": 0.25}),)
    finally:
        unregister()


def test_different_chains_are_not_overwritten(panel):
    give(panel, Blur())
    panel.document.select(["hero", "hill"])
    before = saved(panel.document)
    panel.session.add((Haze(),))
    assert saved(panel.document) == before


def test_a_macs_arrows_and_pinch_work_on_the_board(panel):
    give(panel, Blur(), Glow())
    panel.session.select([1])
    QTest.keyClick(panel.board, Qt.Key_Left, Qt.KeypadModifier)
    assert panel.session.selection == {0}
    before, at = panel.board.transform.inverted()[0], QPointF(200, 100)
    pinch(panel.board, at.toTuple(), 0.5)
    assert panel.board.transform.m11() * before.m11() == pytest.approx(1.5)
    assert panel.board.transform.map(before.map(at)).toTuple() == pytest.approx(at.toTuple())


def test_a_long_chains_thumbnails_plan_each_filter_a_few_times(window, panel, monkeypatch):
    give(panel, *[INVERT] * 12)
    planned, configure = [], FilterChain.configure

    def counted(self, filters, context):
        planned.extend(filters)
        configure(self, filters, context)

    monkeypatch.setattr(FilterChain, "configure", counted)
    panel.previews._drawn = None
    panel.previews.refresh()
    assert 12 <= len(planned) <= 4 * 12
    seen = [centre_of(panel.previews.pictures[key]) for key in range(12)]
    assert seen == ["#23d7d7", "#dc2828"] * 6
