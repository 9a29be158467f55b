"""Controls as a player and a script meet them."""

import numpy as np
import pytest
from msgspec.structs import replace

from render import TEXT_TYPED, Script
from render.scene import Bar, Button, EntityData, Pin, ScrollArea, Skin, TextInput
from tests.render.scenes import WHITE, block, color_at, scene

CORNER = {"anchor": (0, 0)}
RED, GREEN = Skin("#ff0000", 0), Skin("#00ff00", 0)


def control(name, value, x=0, y=0, *children, id=None):
    return EntityData(id or name, position=(x, y), components={name: value}, children=children)


class Ears(Script):
    def __init__(self):
        self.heard = []

    def on_press(self, event):
        self.heard.append((event.kind, event.target.id, event.value))

    on_change = on_submit = on_scroll = on_press


@pytest.fixture
def play(open_engine):
    def play(*entities, assets=WHITE):
        menu = EntityData("menu", children=entities)
        engine = open_engine(scene(menu, size=(160, 100), space="screen"), assets)
        ears = engine.entity("menu").add_script(Ears())
        engine.step()
        return engine, ears.heard

    return play


def stepped(engine):
    engine.step()
    return engine.capture()


def click(engine, x, y, **rest):
    engine.pointer.down(x, y, **rest)
    engine.pointer.up(x, y)
    engine.step()


@pytest.mark.parametrize(
    ("direction", "full"),
    [("right", np.s_[2:42, 2:22]), ("left", np.s_[2:42, 62:82]), ("up", np.s_[32:42, 2:82])],
)
def test_a_bar_fills_its_share(draw, direction, full):
    bar = Bar(0.25, direction, RED, GREEN, 2, size=(84, 44), **CORNER)
    expected = np.full((44, 84, 3), (255, 0, 0))
    expected[full] = 0, 255, 0
    assert np.array_equal(draw(scene(control("bar", bar), size=(84, 44)))[..., :3], expected)


def test_a_skin_is_a_nine_slice(draw):
    image = np.full((6, 6, 4), 255, np.uint8)
    image[2:4, 2:4, :3] = 0, 0, 200
    button = Button("", Skin(image="skin", slices=(2, 2, 2, 2)), size=(64, 48), **CORNER)
    for state, share in (("normal", 1), ("pressed", 0.75)):
        picture = draw(scene(control("button", replace(button, state=state))), {"skin": image})
        expected = np.full((48, 64, 3), 255 * share)
        expected[2:-2, 2:-2] = 0, 0, 200 * share
        assert np.abs(picture[..., :3] - expected).max() <= 1


def test_a_button_shows_its_state_and_is_pressed_only_by_a_whole_click(play):
    button = Button("", RED, GREEN, Skin("#0000ff"), size=(60, 30), **CORNER)
    engine, heard = play(control("button", button))
    for act, place, color in [
        ("move", (9, 9), "#00ff00"), ("down", (9, 9), "#0000ff"), ("move", (99, 9), "#ff0000"),
        ("up", (99, 9), "#ff0000"),
    ]:  # fmt: skip
        getattr(engine.pointer, act)(*place)
        assert color_at(stepped(engine), 30, 15) == color
    assert heard == []
    click(engine, 9, 9)
    engine.entity("button").update(Button, enabled=False)
    click(engine, 9, 9)
    assert heard == [("press", "button", None)]


def test_tab_skips_what_is_hidden_or_disabled_and_return_presses(play):
    off, hidden = Button(enabled=False), replace(control("button", Button(), id="c"), visible=False)
    engine, heard = play(
        control("textInput", TextInput()), control("button", off), hidden,
        control("button", Button(), id="d"),
    )  # fmt: skip
    for command, expected in [("next", "textInput"), ("next", "d"), ("next", "textInput"),
                              ("previous", "d")]:  # fmt: skip
        engine.keyboard.command(command)
        engine.step()
        assert engine.controls.focused.id == expected
    engine.keyboard.press("return")
    engine.step()
    assert heard == [("press", "d", None)]
    engine.entity("menu").visible = False
    assert engine.controls.focused is None


FAMILY = "👨\u200d👩\u200d👧"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["abc", ":left", "X", ":home", ":delete"], "bXc"),
        (["one two", ":word_backspace", "2"], "one 2"),
        (["one two", ":+word_left", ":cut", ":home", ":paste", ":paste"], "twotwoone "),
        (["abcd", ":+left", ":+left", ":left", "-"], "ab-cd"),
        ([f"ae\u0301{FAMILY}z", ":left", ":backspace", ":backspace"], "az"),
        (["אבג", ":right", "ד"], "אבדג"),
        (["a\r\nb\x00\n"], "a b"),
        (["0123456789abcdef", ":home", "x"], "0123456789ab"),
        (["ab", "c", ":select_all", "x", ":undo", ":undo", ":redo", ":end", "d"], "abcd"),
    ],
)
def test_editing(play, steps, expected):
    engine, heard = play(control("textInput", TextInput(max_length=12)))
    engine.controls.focus(engine.entity("textInput"))
    for step in [*steps, ":submit"]:
        if step.startswith(":"):
            engine.keyboard.command(step.lstrip(":+"), select="+" in step)
        else:
            engine.keyboard.type(step)
    engine.step()
    assert heard[-2:] == [("change", "textInput", expected), ("submit", "textInput", expected)]


def test_typing_goes_to_the_focused_input_or_else_to_the_game(play):
    engine, _ = play(control("textInput", TextInput(size=(100, 40), **CORNER)))
    field, typed = engine.entity("textInput"), []
    engine.on(TEXT_TYPED, typed.append)
    for x, key in ((50, "a"), (150, "b")):
        click(engine, x, 20)
        engine.keyboard.press(key)
        engine.keyboard.type(key)
        engine.step()
    assert (field.get(TextInput).text, typed) == ("a", ["b"])
    assert engine.keyboard.held("b") and not engine.keyboard.held("a")
    assert field.to_data().components["textInput"].text == ""
    field.update(TextInput, text="")
    assert field.get(TextInput).text == ""


def test_the_pointer_selects_and_the_caret_stays_in_view(play):
    field = TextInput("one two", skin=RED, selection="#0000ff", size=(150, 40), **CORNER)
    engine, _ = play(control("textInput", field))
    click(engine, 20, 20, clicks=2)
    engine.keyboard.command("copy")
    assert color_at(stepped(engine), 20, 8) == "#0000ff" and engine.controls.clipboard.text == "one"
    engine.pointer.down(148, 20)
    engine.pointer.move(-30, 90)
    engine.keyboard.type("W" * 40)
    picture = stepped(engine)
    assert engine.entity("textInput").get(TextInput).text == "W" * 40
    assert engine.controls.caret.x0 == pytest.approx(150 - 12 - 1, abs=1)
    assert color_at(picture, 137, 8) == "#ffffff" and (picture[8:32, 3:9, 1] == 0).all()


def test_a_password_neither_shows_nor_leaves(play):
    pictures = []
    for secret in ("ab cd", "WWWWW"):
        engine, _ = play(control("textInput", TextInput(secret, password=True), 120, 50))
        engine.controls.focus(engine.entity("textInput"))
        engine.keyboard.command("cut")
        pictures.append(stepped(engine))
        assert engine.controls.clipboard.text == ""
    assert np.array_equal(*pictures)


@pytest.fixture
def list_of_two(play):
    rows = [
        control("button", Button("", skin, skin, skin, size=(60, 100), **CORNER), 0, y, id=str(y))
        for skin, y in ((RED, 0), (GREEN, 100))
    ]
    area = ScrollArea(size=(80, 80), content=(0, 200), **CORNER)
    return play(control("scrollArea", area, 0, 0, *rows))


def test_a_scroll_area_clips_and_moves_what_is_drawn_and_hit(list_of_two):
    engine, heard = list_of_two
    click(engine, 30, 90)
    engine.pointer.wheel(30, 30, (0, -1))
    picture = stepped(engine)
    assert [color_at(picture, 30, y) for y in (51, 52, 79, 80)] == [
        "#ff0000", "#00ff00", "#00ff00", "#000000",
    ]  # fmt: skip
    click(engine, 30, 60)
    engine.pointer.wheel(30, 30, (0, -9))
    engine.step()
    assert [(kind, value or key) for kind, key, value in heard] == [
        ("scroll", (0, 48)), ("press", "100"), ("scroll", (0, 120)),
    ]  # fmt: skip
    assert engine.entity("100").position == (0, 100)


@pytest.mark.parametrize(("x", "to", "offset"), [(30, -10, 30), (75, 32, 12 * 120 / (80 - 32))])
def test_dragging_the_content_or_the_thumb_scrolls_and_presses_nothing(list_of_two, x, to, offset):
    engine, heard = list_of_two
    engine.pointer.down(x, 20)
    engine.pointer.move(x, to)
    engine.pointer.up(x, 20)
    engine.step()
    assert heard == [("scroll", "scrollArea", (0, offset))]


@pytest.mark.parametrize(
    ("mode", "left", "right"),
    [
        ("showAll", 40, 120), ("noScale", 0, 160), ("exactFit", 0, 160), ("noBorder", 0, 160),
        ("fixedWidth", 0, 160), ("fixedHeight", 0, 160), ("fixedNarrow", 0, 160),
        ("fixedWide", 0, 160),
    ],
)  # fmt: skip
def test_pins_hold_the_corners_under_every_scale_mode(draw, mode, left, right):
    far = block(36, 36, 4, 4, "#00ff00", components={"pin": Pin((1, 1))})
    near = block(0, 0, 4, 4, "#ff0000", components={"pin": Pin()})
    panel = EntityData("panel", components={"pin": Pin((0.5, 0.5))}, children=(far,))
    staged = scene(near, panel, size=(40, 40), stage={"scale_mode": mode}, space="screen")
    picture = draw(staged, WHITE, size=(160, 80))
    rows, columns = np.nonzero(picture[..., 0])
    assert (rows.min(), columns.min()) == (0, left)
    rows, columns = np.nonzero(picture[..., 1])
    assert (rows.max() + 1, columns.max() + 1) == (80, right)


def test_each_touch_is_a_pointer_of_its_own(play):
    button = Button("", size=(60, 30), **CORNER)
    engine, heard = play(control("button", button, id="a"), control("button", button, 80, id="b"))
    moves = []
    engine.entity("a").on("down", lambda event: engine.pointer.capture(event.target))
    engine.pointer.on("move", lambda event: moves.append((event.pointer_id, event.target.id)))
    engine.pointer.touch(1).down(9, 9)
    engine.pointer.touch(2).down(90, 9)
    for finger in (1, 2):
        engine.pointer.touch(finger).move(100, 9)
    engine.step()
    assert moves == [(1, "a"), (2, "b")]
    assert [engine.entity(key).get(Button).state for key in "ab"] == ["pressed"] * 2
    engine.pointer.touch(2).up(100, 9)
    engine.step()
    assert heard == [("press", "b", None)] and list(engine.pointer.touches) == [1]
