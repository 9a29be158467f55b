"""The buttons above the viewport with which a brush's mode is chosen."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QToolButton

from editor.actions import with_native_keys
from editor.widgets import icon_button

BUTTON = 26


def mode_buttons(brush: Any, modes: Mapping[Any, tuple[str, str]]) -> list[QToolButton]:
    """`modes` has the icon and the tip of each. Give the buttons one parent.

    `brush` has a `mode`, `set_mode` and the signal `changed`.
    """
    buttons = {
        mode: icon_button(icon, with_native_keys(tip), partial(brush.set_mode, mode), BUTTON)
        for mode, (icon, tip) in modes.items()
    }
    for button in buttons.values():
        button.setCheckable(True)
        button.setAutoExclusive(True)
    buttons[brush.mode].setChecked(True)
    brush.changed.connect(lambda: buttons[brush.mode].setChecked(True))
    return list(buttons.values())
