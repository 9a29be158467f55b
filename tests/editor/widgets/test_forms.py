import json
import math
from typing import Annotated, get_args

import msgspec
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QMenu

from editor.commands.checks import checked
from editor.target import SCENE, EditTarget
from editor.widgets.arithmetic import Formula
from editor.widgets.form import BoundForm, Form
from editor.widgets.grouping import grouped
from editor.widgets.rows import FormRow
from editor.widgets.section import RowGroup
from editor.widgets.spec import fields_of, spec_of, starting_value
from render.scene import (
    COMPONENTS,
    Animation,
    Filter,
    Gradient,
    Graph,
    Grid,
    Key,
    Layer,
    Light,
    Mask,
    Mesh,
    Post,
    Properties,
    Property,
    Settings,
    Shader,
    Shape,
    Sprite,
    Stop,
    Text,
    Track,
)
from render.scene.fields import about
from tests.editor.widgets.using import enter, mouse, named, pick, scrub, search
from tests.editor.widgets.using import show as show

HILL, ROCKS = EditTarget.entities("hill"), EditTarget.entities(["rock1", "rock2"])


@pytest.fixture
def warnings(editor):
    heard = []
    editor.message.connect(lambda text, _: heard.append(text))
    return heard


@pytest.fixture
def form_for(editor, document, show):
    def form_for(value, target=HILL):
        name = next(name for name, kind in COMPONENTS.items() if kind is type(value))
        document.set(target, name, value)
        document.history.clear()
        form = show(BoundForm(editor, type(value)))
        form.bind(target, name)
        return form

    return form_for


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1280/3", 1280 / 3), ("2*(3+4)", 14), ("-5", -5), ("2^10", 1024), ("1,5", 1.5), ("007", 7),
        ("100.05", 100.05), ("sqrt(2)*pi", math.sqrt(2) * math.pi), ("+=2*3", 16), ("-=1-2", 11),
        ("*2", 20), ("/=4", 2.5), ("x%3", 1), ("1e-05", 1e-5),
    ],
)  # fmt: skip
def test_arithmetic_on_an_old_value_of_ten(text, expected):
    assert Formula(text)(10.0) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["1/0", "9**9**9", "nan", "1e400", "2+", "len('a')", "x.real", "(" * 300]
)
def test_what_is_not_a_finite_sum_is_refused(text):
    with pytest.raises(ValueError, match=r"sum|finite"):
        Formula(text)(1.0)


@pytest.mark.parametrize(
    "kind",
    [*COMPONENTS.values(), *(k for k in get_args(Filter) if k is not Graph), Layer, Settings],
)
def test_each_control_of_each_declaration_is_named_and_gives_a_valid_value(editor, kind):
    form = Form(editor, kind)
    form.show_value(starting_value(spec_of(kind)))
    if kind is not Mesh:  # whose lists must change together
        form.changed.connect(lambda edit: form.show_value(checked(form.applied(edit), kind)))
    for group in form.findChildren(RowGroup):
        group.header.setChecked(True)
    for button in form.findChildren(QAbstractButton):
        name = button.accessibleName()
        if (
            name.startswith(("Set ", "Add to "))
            and name != "Add to uniforms"
            and button.isVisibleTo(form)
        ):
            button.click()
    for combo in form.findChildren(QComboBox):
        if combo.isVisibleTo(form):
            combo.activated.emit(combo.count() - 1)
    assert all(box.accessibleName() for box in form.findChildren(QLineEdit))
    assert all(row.field.toolTip() for row in form.rows.values())
    assert checked(form.value, kind) == form.value
    form.deleteLater()


def test_typed_numbers_are_held_to_their_range(form_for, warnings):
    form = form_for(Light())
    enter(named(form, "Radius"), "100*3 px")
    enter(named(form, "Intensity"), "50")
    enter(named(form, "Falloff"), "two")
    assert form.value == Light(radius=300, intensity=16)
    assert warnings == ['Falloff: "two" is not a number or a sum']
    assert named(form, "Falloff").text() == "2"


def test_a_scrub_is_one_step_at_the_pace_of_the_soft_range(form_for, document):
    form = form_for(Light())
    scrub(form.rows["radius"].label, 40)
    assert form.value.radius == 200 + 40 * 1500 / 200
    scrub(named(form, "Inner"), 50)
    assert form.value.inner == 0.25
    assert len(document.history) == 2


@pytest.mark.parametrize("by", ["escape", "interruption"])
def test_a_cancelled_scrub_leaves_nothing(form_for, editor, document, by):
    form = form_for(Light())
    label = form.rows["radius"].label
    scrub(label, 40, release=False)
    assert form.value.radius > 200
    QTest.keyClick(label, Qt.Key_Escape) if by == "escape" else editor.interrupt()
    mouse(label, QEvent.MouseMove, QPoint(90, 5))
    mouse(label, QEvent.MouseButtonRelease, QPoint(90, 5))
    assert (form.value, len(document.history)) == (Light(), 0)


def test_mixed_values_show_as_such_and_keep_their_other_parts(form_for, document):
    form = form_for(Shape(size=(10, 20)), ROCKS)
    document.set(EditTarget.entities("rock2"), "shape.size", (30, 20))
    form.refresh()
    width, height = named(form, "Size W"), named(form, "Size H")
    assert (width.text(), width.placeholderText(), height.text()) == ("", "Mixed", "20")
    enter(height, "5")
    enter(width, "*2")
    assert document.get_all(ROCKS, "shape.size") == [(20, 5), (60, 5)]
    scrub(width, 10)
    assert document.get_all(ROCKS, "shape.size") == [(30, 5), (70, 5)]


def test_the_reset_arrow_shows_only_beside_a_changed_value(form_for):
    form = form_for(Light(radius=50))
    assert [name for name, row in form.rows.items() if row.button.isVisible()] == ["radius"]
    form.rows["radius"].button.click()
    assert form.value == Light()


def test_an_unset_number_starts_from_what_it_inherits(editor, document, show):
    form = show(
        BoundForm(editor, Post, inherited=lambda path: 0.4 if path == ("vignette",) else None)
    )
    form.bind(SCENE, "post")
    assert named(form, "Vignette").placeholderText() == "0.4"
    scrub(named(form, "Vignette"), 20)
    assert document.get(SCENE, "post") == Post(vignette=0.5)
    enter(named(form, "Vignette"), "")
    assert document.get(SCENE, "post") == Post()


def test_colours_are_typed(form_for):
    form = form_for(Light())
    for text, expected in (("F80", "#ff8800"), ("teal", "#008080"), ("#11223380", "#11223380")):
        enter(named(form, "Color"), text)
        assert form.value.color == expected


def test_unions_lists_and_optional_structs(form_for):
    form = form_for(Shape(fill="#102030"))
    pick(named(form, "Fill type"), "Gradient")
    assert form.value.fill == Gradient((Stop(0, "#102030"), Stop(1, "#000000")))
    named(form, "Reverse the stops").click()
    assert form.value.fill.stops == (Stop(0, "#000000"), Stop(1, "#102030"))
    named(form, "Set stroke").click()
    enter(named(form, "Dash"), "4, 2 1")
    assert form.value.stroke.dash == (4, 2, 1)
    pick(named(form, "Fill type"), "None")
    assert form.value.fill is None


def test_a_list_is_reordered(form_for):
    form = form_for(Properties((Property("a"), Property("b"))))
    named(form, "Items 1 options").click()
    next(a for a in form.findChild(QMenu).actions() if a.text() == "Move Down").trigger()
    form.findChild(QMenu).close()
    assert [item.name for item in form.value.items] == ["b", "a"]


def test_a_long_form_of_unknown_fields_is_grouped():
    names = [*"abcdefgh", "wind_speed", "odd", "wind_angle"]
    hinted = "glow", Annotated[float, about("", group="Light")], 0.0
    kind = msgspec.defstruct("Long", [*((name, float, 0.0) for name in names), hinted])
    groups = grouped(kind, list(fields_of(kind).values()))
    assert [(title, [s.name for s in specs]) for title, specs in groups.items()] == [
        ("", [*"abcdefgh"]), ("Light", ["glow"]), ("Wind", ["wind_speed", "wind_angle"]),
        ("More", ["odd"]),
    ]  # fmt: skip


def test_a_long_list_makes_few_rows_and_a_refusal_is_explained(form_for, warnings):
    form = form_for(Mesh(vertices=((0, 0),) * 3000))
    assert not form.rows["vertices"].field.rows
    named(form, "Add to vertices").click()
    assert len(form.value.vertices) == 3000
    assert "multiple of three" in warnings[0]
    assert len(form.rows["vertices"].field.rows) <= 48


def test_properties_keep_their_value_across_types_where_they_can(form_for):
    form = form_for(Properties((Property("hp", value="12"),)))
    pick(named(form, "Type"), "Int")
    enter(named(form, "Value"), "+=1")
    assert form.value.items == (Property("hp", "int", 13),)
    pick(named(form, "Type"), "Color")
    assert form.value.items == (Property("hp", "color", "#ffffff"),)


def test_uniforms_are_edited_in_their_own_form(form_for):
    form = form_for(Shader("custom", uniforms={"uOn": True, "uAt": (1.0, 2.0)}))
    enter(named(form, "Uniforms Y"), "5")
    enter(named(form, "New name in uniforms"), "uSpeed")
    named(form, "Remove uOn").click()
    assert form.value.uniforms == {"uAt": (1, 5), "uSpeed": 0}


def test_a_path_waits_for_enter_and_becomes_relative(form_for, document, art):
    form = form_for(Sprite("disc.png"))
    box = named(form, "Image")
    QTest.keyClicks(box, "xyz")
    assert not len(document.history)
    QTest.keyClick(box, Qt.Key_Escape)
    assert box.text() == "disc.png"
    enter(box, f'"{art}/more/b.png"')
    assert form.value.image == "more/b.png"


def test_frames_are_offered_from_a_sheet_or_a_grid(form_for, art):
    frames = {name: {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}} for name in ("idle", "run")}
    (art / "s.json").write_text(json.dumps({"frames": frames, "meta": {"image": "disc.png"}}))
    form = form_for(Sprite("s.json"))
    named(form, "Choose frame").click()
    search(form, "ru")
    assert form.value.frame == "run"
    form = form_for(Sprite("disc.png", grid=Grid((16, 16))))
    named(form, "Choose frame").click()
    search(form, "3")
    assert form.value.frame == "3"


def test_entities_are_picked_by_name(form_for):
    form = form_for(Mask())
    named(form, "Choose entity").click()
    search(form, "rock 2")
    assert (form.value.entity, named(form, "Entity").text()) == ("rock2", "Rock 2")


def test_typed_text_shows_at_once_and_is_one_step(form_for, document):
    form = form_for(Text("a\u00a0b"))
    box = named(form, "Text")
    QTest.keyClicks(box, "<i>")
    QTest.keyClick(box, Qt.Key_Return)
    assert (form.value.text, len(document.history)) == ("<i>\na\u00a0b", 1)


def test_typing_does_not_follow_to_another_target(form_for, document):
    form = form_for(Shape(), ROCKS)
    box = named(form, "Size W")
    QTest.keyClicks(box, "7")
    form.bind(HILL, "shape")
    QTest.keyClick(box, Qt.Key_Return)
    assert not len(document.history)


def test_a_folded_group_gets_its_rows_when_it_opens_and_tab_leads_into_it(editor, show):
    form = Form(editor, Light)
    form.show_value(Light(height=70))
    show(form)
    assert "height" not in [row.field.spec.name for row in form.findChildren(FormRow)]
    header = named(form, "Relief")
    header.click()
    header.setFocus()
    QTest.keyClick(header, Qt.Key_Tab)
    assert (form.focusWidget().accessibleName(), form.focusWidget().text()) == ("Height", "70")


@pytest.mark.parametrize(("kind", "name"), [(Post, "bloom_threshold"), (Light, "shadow_softness")])
def test_a_long_label_is_whole_in_a_narrow_dock(editor, show, qapp, kind, name):
    form = Form(editor, kind)
    form.show_value(kind())
    form.setFixedWidth(260)
    show(form)
    qapp.processEvents()
    label = form.rows[name].label
    assert label.fontMetrics().horizontalAdvance(label.text()) <= label.contentsRect().width()


def test_a_file_dropped_on_a_field_is_never_moved(editor, show, art):
    form, mime = Form(editor, Sprite), QMimeData()
    form.show_value(Sprite("old.png"))
    form.changed.connect(lambda edit: form.show_value(form.applied(edit)))
    show(form)
    mime.setUrls([QUrl.fromLocalFile(art / "disc.png")])
    offer = Qt.MoveAction | Qt.CopyAction, mime, Qt.LeftButton, Qt.ShiftModifier
    for event in (QDragEnterEvent(QPoint(5, 5), *offer), QDropEvent(QPointF(5, 5), *offer)):
        assert event.proposedAction() == Qt.MoveAction
        QApplication.sendEvent(form.rows["image"].field, event)
        assert (event.isAccepted(), event.dropAction()) == (True, Qt.CopyAction)
    assert form.value.image == "disc.png"


@pytest.mark.parametrize(
    ("command", "order", "tracked"),
    [
        ("Move Up", (1, 0, 2), {"0": 1, "2.1": 2}),
        ("Move Down", (0, 2, 1), {"2": 1, "1.1": 2}),
        ("Duplicate", (0, 1, 1, 2), {"1": 1, "3.1": 2}),
        ("Remove", (0, 2), {"1.1": 2}),
    ],
)
def test_tracks_follow_the_items_of_a_list(editor, document, show, command, order, tracked):
    points, keys = ((0, 0), (10, 0), (0, 10)), {1: (Key(0, (5, 5)),), 2: (Key(0, 7),)}
    animation = Animation(
        tracks=(Track("shape.points.1", keys[1]), Track("shape.points.2.1", keys[2]))
    )
    document.set(HILL, "shape", Shape("polygon", points=points))
    document.set(HILL, "animation", animation)
    form = show(BoundForm(editor, Shape))
    form.bind(HILL, "shape")
    menu = form.rows["points"].field._menu(1)
    next(action for action in menu.actions() if action.text() == command).trigger()
    assert document.get(HILL, "shape.points") == tuple(points[at] for at in order)
    expected = tuple(Track(f"shape.points.{now}", keys[was]) for now, was in tracked.items())
    assert document.get(HILL, "animation").tracks == expected
    document.history.undo()
    assert (document.get(HILL, "shape.points"), document.get(HILL, "animation")) == (
        points,
        animation,
    )
