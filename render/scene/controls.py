"""Buttons, bars, text inputs and scroll areas, and the pin that holds them to the stage's edges."""

from typing import Annotated, Literal

from render.scene.fields import (
    Color,
    Count,
    Data,
    FontPath,
    Fraction,
    ImagePath,
    Length,
    Point,
    Size,
    about,
    between,
)
from render.scene.text import FontSize

LONGEST_INPUT = 10_000
ControlSize = Annotated[Size, about("Its width and height.", "px")]
ButtonState = Literal["normal", "hover", "pressed", "focus"]


class Skin(Data, frozen=True):
    """The box of a control: a nine-slice image, or else a rounded rectangle."""

    color: Annotated[Color, about("Of the rectangle.")] = "#1c2230"
    corner_radius: Annotated[Length, about("Of the rectangle.", "px", soft=(0, 32))] = 8.0
    border: Annotated[Color | None, about("A line just inside the rectangle.")] = None
    image: Annotated[ImagePath, about("An image or a sheet, in place of the rectangle.")] = ""
    frame: Annotated[str | None, about("A frame of the sheet.")] = None
    slices: Annotated[
        tuple[Length, Length, Length, Length],
        about("The image's left, top, right and bottom borders.", "px"),
    ] = (8.0, 8.0, 8.0, 8.0)


class Control(Data, frozen=True, kw_only=True):
    """What every control has."""

    size: ControlSize = (240.0, 48.0)
    anchor: Annotated[Point, about("The point of `size` at the entity's position.")] = (0.5, 0.5)


class LetteredControl(Control, frozen=True, kw_only=True):
    """A control that shows words, and can have the keyboard's focus."""

    enabled: Annotated[bool, about("Otherwise it is faint, and takes no input.")] = True
    font: Annotated[str, about("Open Sans or an installed family.")] = "Open Sans"
    font_file: Annotated[FontPath, about("A font file, in place of the family.")] = ""
    font_size: Annotated[FontSize, about("The height of an em.", "px", soft=(6, 100))] = 22.0
    color: Annotated[Color, about("The colour of the letters.")] = "#ffffff"
    bold: Annotated[bool, about("Heavy letters.")] = False


class Button(LetteredControl, frozen=True):
    """A labelled box that tells scripts when it is pressed."""

    label: Annotated[str, about("Its words.")] = "Button"
    skin: Annotated[Skin, about("Its box.")] = Skin("#3568d4")
    hover: Annotated[Skin | None, about("Under the pointer; by default a shade of it.")] = None
    pressed: Annotated[Skin | None, about("While held down; by default a darker one.")] = None
    state: Annotated[ButtonState, about("How it looks until play changes that.")] = "normal"


class Bar(Control, frozen=True):
    """Shows a share of something, such as health or progress."""

    value: Annotated[Fraction, about("How full it is.")] = 1.0
    direction: Annotated[Literal["right", "left", "up", "down"], about("Of filling.")] = "right"
    skin: Annotated[Skin, about("The empty bar.")] = Skin()
    fill: Annotated[Skin, about("The full part.")] = Skin("#4cc26b", 5.0)
    padding: Annotated[Length, about("Around the full part.", "px", soft=(0, 16))] = 3.0


class Editing(Data, frozen=True):
    """The caret and selection of a text input that has the focus. Places count code points."""

    caret: Annotated[Count, about("Its place in the text.")] = 0
    mark: Annotated[Count, about("The other end of the selection.")] = 0
    composing: Annotated[str, about("What an input method has not yet committed.")] = ""
    scroll: Annotated[Length, about("How far the line has moved left.", "px")] = 0.0
    blink: Annotated[bool, about("The caret is hidden for a moment.")] = False


class TextInput(LetteredControl, frozen=True):
    """One line of text that the player edits."""

    text: Annotated[str, about("What it holds.")] = ""
    placeholder: Annotated[str, about("Shown faintly while it is empty.")] = ""
    password: Annotated[bool, about("Show dots, and refuse to copy.")] = False
    max_length: Annotated[
        int, between(1, LONGEST_INPUT), about("The most characters to type.", soft=(1, 256))
    ] = 256
    skin: Annotated[Skin, about("Its box.")] = Skin(border="#66718c")
    padding: Annotated[Length, about("Left and right of the text.", "px", soft=(0, 32))] = 12.0
    selection: Annotated[Color, about("Behind selected text.")] = "#3568d4"
    editing: Annotated[Editing | None, about("Set by play.", editor="hidden")] = None


class ScrollArea(Control, frozen=True, kw_only=True):
    """Shows its children only inside its box, and lets the player scroll them."""

    size: ControlSize = (240.0, 200.0)
    content: Annotated[Size, about("What scrolls, from the box's top left.", "px")] = (0.0, 400.0)
    offset: Annotated[Size, about("How far it is scrolled.", "px")] = (0.0, 0.0)
    skin: Annotated[Skin, about("Its box.")] = Skin()
    thumb: Annotated[Skin, about("The handle of its scroll bars.")] = Skin("#66718c")


class Pin(Data, frozen=True):
    """On a screen layer, keeps the entity's distance from a corner or edge of what is in view."""

    to: Annotated[
        tuple[Fraction, Fraction], about("0, 0 is the top left and 1, 1 the bottom right.")
    ] = (0.0, 0.0)


CONTROLS: dict[str, type[Data]] = {
    "button": Button,
    "bar": Bar,
    "textInput": TextInput,
    "scrollArea": ScrollArea,
}
