"""Text, from outline fonts and from bitmap fonts."""

from typing import Annotated, Literal

from render.scene.fields import (
    BitmapFontPath,
    Color,
    Data,
    FontPath,
    Length,
    Point,
    Positive,
    about,
    between,
)

FontSize = Annotated[float, between(0.1, 10_000)]
Align = Literal["left", "center", "right", "justify"]


class TextRun(Data, frozen=True):
    """A stretch of text in its own style; what is not set comes from the component."""

    text: Annotated[str, about("The words.", editor="multiline")] = ""
    color: Annotated[Color | None, about("Their colour.")] = None
    font_size: Annotated[FontSize | None, about("Their size.", "px")] = None
    font: Annotated[str | None, about("Their font family.")] = None
    bold: Annotated[bool | None, about("Heavy letters.")] = None
    italic: Annotated[bool | None, about("Slanted letters.")] = None
    underline: Annotated[bool | None, about("A line below.")] = None


class Text(Data, frozen=True):
    """Plain text in any script, sharp at any zoom. It is never read as markup."""

    text: Annotated[str, about("The words.", editor="multiline")] = ""
    runs: Annotated[tuple[TextRun, ...], about("Styled text that follows `text`.")] = ()
    font: Annotated[str, about("Open Sans or an installed family; by default the system's.")] = ""
    font_file: Annotated[FontPath, about("A font file, so that any machine has it.")] = ""
    font_size: Annotated[FontSize, about("The height of an em.", "px", soft=(6, 200))] = 24.0
    color: Annotated[Color, about("The colour of the letters.")] = "#ffffff"
    bold: Annotated[bool, about("Heavy letters.")] = False
    italic: Annotated[bool, about("Slanted letters.")] = False
    underline: Annotated[bool, about("A line below.")] = False
    align: Annotated[Align, about("Where shorter lines stand.")] = "left"
    width: Annotated[Positive | None, about("Wrap lines at this width.", "px")] = None
    overrun: Annotated[Length, about("How far a line may pass that width.", "px")] = 0.0
    line_spacing: Annotated[Positive, about("1 is the font's own.", soft=(0.5, 3))] = 1.0
    outline: Annotated[Length, about("A line around the letters.", "px", soft=(0, 12))] = 0.0
    outline_color: Annotated[Color, about("The colour of that line.")] = "#000000"
    anchor: Annotated[Point, about("The point at the entity's position.")] = (0.5, 0.5)


class BitmapText(Data, frozen=True):
    """Text from a BMFont file."""

    font: Annotated[BitmapFontPath, about("A .fnt file: text, XML or binary.")]
    text: Annotated[str, about("The words.", editor="multiline")] = ""
    font_size: Annotated[FontSize | None, about("By default the font's own.", "px")] = None
    color: Annotated[Color, about("Tints the letters.")] = "#ffffff"
    align: Annotated[Literal["left", "center", "right"], about("Of shorter lines.")] = "left"
    width: Annotated[Positive | None, about("Wrap lines at this width.", "px")] = None
    anchor: Annotated[Point, about("The point at the entity's position.")] = (0.5, 0.5)
