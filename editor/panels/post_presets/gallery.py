"""A card for each preset."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QEnterEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from editor import theme
from editor.panels.post_presets.thumbnails import PresetThumbnails
from editor.widgets.controls import discard, paint_box, paint_text
from render.scene import Post

_MIN_COLUMNS, _CARD_WIDTH, _GAP = 3, 110, 3
_BORDER, _CAPTION = 2, 18


class PresetChoice(NamedTuple):
    """A post preset in the gallery. Only the user's own presets have a `file`."""

    title: str
    post: Post
    file: Path | None = None
    """Of a preset of the user's own."""


class Gallery(QWidget):
    """A grid of preset cards, which reports the one hovered or chosen."""

    hovered = Signal(object)
    """A `PresetChoice`, or None."""
    chosen = Signal(object)
    menu_requested = Signal(object, object)
    """A `PresetChoice`, and a place on the screen."""

    def __init__(self, thumbnails: PresetThumbnails) -> None:
        super().__init__()
        self.thumbnails = thumbnails
        self.cards: list[Card] = []
        self.setAccessibleName("Post presets")
        thumbnails.changed.connect(self.update)

    def set_choices(self, choices: Sequence[PresetChoice]) -> None:
        if list(choices) == [card.choice for card in self.cards]:
            return
        for card in self.cards:
            discard(card)
        self.cards = [Card(choice, self) for choice in choices]
        self._arrange()
        for card in self.cards:
            card.show()

    def mark(self, post: Post) -> None:
        """The card that is this post, or else the one that it was adjusted from."""
        posts = [card.choice.post for card in self.cards]
        current = posts.index(post if post in posts else Post(post.preset))
        for index, card in enumerate(self.cards):
            card.mark(index == current, index == current and post not in posts)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        columns = max(self.width() // _CARD_WIDTH, _MIN_COLUMNS)
        across = (self.width() + _GAP) // columns
        down = across * 9 // 16 + _CAPTION + _GAP
        for index, card in enumerate(self.cards):
            row, column = divmod(index, columns)
            card.setGeometry(column * across, row * down, across - _GAP, down - _GAP)
        self.setFixedHeight(-(-len(self.cards) // columns) * down)


class Card(QAbstractButton):
    """A button with a preset's title and a thumbnail of the scene under it."""

    def __init__(self, choice: PresetChoice, gallery: Gallery) -> None:
        super().__init__(gallery)
        self.choice, self._gallery = choice, gallery
        self.current = self.adjusted = False
        self.setAccessibleName(choice.title)
        self.setToolTip(theme.plain_tip(choice.title))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._choose)

    @property
    def picture_area(self) -> QRect:
        return self.rect().adjusted(_BORDER, _BORDER, -_BORDER, -_CAPTION)

    def mark(self, current: bool, adjusted: bool) -> None:
        if (current, adjusted) != (self.current, self.adjusted):
            self.current, self.adjusted = current, adjusted
            self.setAccessibleDescription("adjusted" if adjusted else "chosen" * current)
            self.update()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._gallery.hovered.emit(self.choice)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._gallery.hovered.emit(None)
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._gallery.menu_requested.emit(self.choice, event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        area, ratio = self.picture_area, self.devicePixelRatioF()
        size = max(round(area.width() * ratio), 1), max(round(area.height() * ratio), 1)
        image = self._gallery.thumbnails.image(self.choice.post, size)
        ground = "accent" if self.current else "hover" if self.underMouse() else "raised"
        with QPainter(self) as painter:
            paint_box(painter, self.rect(), ground, "text" if self.hasFocus() else ground)
            painter.fillRect(area, theme.color("window"))
            if image is not None:
                fitted = image.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
                target = QRectF(0, 0, fitted.width(), fitted.height())
                target.moveCenter(QRectF(area).center())
                painter.drawImage(target, image)
            caption = QRect(4, self.height() - _CAPTION, self.width() - 6, _CAPTION)
            title = "• " * self.adjusted + self.choice.title
            paint_text(painter, caption, title, "onAccent" if self.current else "text")

    def _choose(self) -> None:
        self._gallery.chosen.emit(self.choice)
