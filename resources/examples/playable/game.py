"""Walk with the arrow keys or WASD, and click the gems to pick them up."""

import math

from multiplane import Event, Frame, PointerEvent, Script
from multiplane.scene import Text

PICKED_UP = Event[str]("picked up")
MEADOW = 1920, 1200


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


class Hero(Script):
    def start(self) -> None:
        self.speed = self.entity.properties.get("speed", 300)
        self.body = self.entity.children[0]

    def update(self, frame: Frame) -> None:
        keys = self.engine.keyboard
        across = keys.axis("left", "right") or keys.axis("a", "d")
        down = keys.axis("up", "down") or keys.axis("w", "s")
        walking = bool(across or down)
        if walking:
            stride = self.speed * frame.delta / math.hypot(across, down)
            x, y = self.entity.position
            self.entity.position = (
                clamp(x + across * stride, 30, MEADOW[0] - 30),
                clamp(y + down * stride, 70, MEADOW[1] - 10),
            )
        if across:
            self.body.scale = across, 1
        self.body.position = 0, -5 * abs(math.sin(14 * frame.time)) * walking

    def late_update(self, frame: Frame) -> None:
        x, y = self.entity.position
        width, height = self.engine.world.settings.stage.size
        self.engine.camera.position = (
            clamp(x, width / 2, MEADOW[0] - width / 2),
            clamp(y, height / 2, MEADOW[1] - height / 2),
        )


class Gem(Script):
    def on_enter(self, event: PointerEvent) -> None:
        self.entity.scale = 1.3, 1.3

    def on_leave(self, event: PointerEvent) -> None:
        self.entity.scale = 1, 1

    def on_click(self, event: PointerEvent) -> None:
        self.engine.emit(PICKED_UP, self.entity.name)
        self.entity.destroy()


class Score(Script):
    def start(self) -> None:
        self.found = 0
        self.total = sum(bool(each.script(Gem)) for each in self.engine.query("script"))
        self.on(PICKED_UP, self.count)

    def count(self, name: str) -> None:
        self.found += 1
        left = self.total - self.found
        text = f"Gems: {self.found} of {self.total}" if left else "You found them all!"
        self.entity.update(Text, text=text)
