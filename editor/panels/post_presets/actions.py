"""Post and looks outside their panel."""

from PySide6.QtGui import QPainter

from editor.actions import Action
from editor.panels.post_presets.looks import Looks
from editor.viewport.painting import draw_label
from editor.viewport.tool import Overlay


class LookLabel(Overlay):
    """Names the active look in the viewport, since it may override the scene's ambient and post."""

    id = "look"

    def paint(self, painter: QPainter) -> None:
        mixed = " + ".join(
            look.name[:40] + f" {look.weight:.0%}" * (look.weight < 1)
            for look in self.document.world.settings.looks
            if look.weight
        )
        if name := (self.editor.service(Looks).name or "")[:40] or mixed:
            width, height = self.viewport.extent
            draw_label(painter, (width - 8, height - 28), f"Look: {name}", 1)


ACTIONS = [
    Action(
        "view.compare_post",
        "Compare Post",
        lambda e: e.service(Looks).toggle_comparison(),
        "View",
        icon="mdi6.compare",
        checked=lambda e: e.service(Looks).comparing,
        section="looks",
        help="Wipe between the picture before and after post.",
    ),
    Action(
        "view.next_look",
        "Next Look",
        lambda e: e.service(Looks).show_next(),
        "View",
        "Shift+L",
        "mdi6.theme-light-dark",
        enabled=lambda e: e.service(Looks).names,
        section="looks",
        help="Show the scene's looks in turn.",
    ),
]
