"""Walk with the arrow keys or WASD, and click all the gems before your health runs out."""

import math

from multiplane import ControlEvent, Event, Frame, PointerEvent, Script
from multiplane.scene import Bar, Text, TextInput

PICKED_UP = Event[str]("picked up")
MEADOW = 1920, 1200
LASTS_S, IN_WATER_S = 60, 4
"""How long full health lasts."""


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
        if self.engine.entity("menu").visible:
            across = down = 0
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
        stage = self.engine.world.settings.stage.size
        scale = min(frame.size[0] / stage[0], frame.size[1] / stage[1])
        width, height = frame.size[0] / scale, frame.size[1] / scale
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
        if not self.engine.entity("menu").visible:
            self.entity.visible = False
            self.engine.emit(PICKED_UP, self.entity.name)


class Game(Script):
    """The menu is its child, so it hears the menu's controls."""

    def start(self) -> None:
        engine = self.engine
        self.menu, self.hero, self.name = map(engine.entity, ("menu", "hero", "name"))
        self.gems = [each for each in engine.query("script") if each.script(Gem)]
        self.home, self.health = self.hero.position, 1.0
        self.on(PICKED_UP, self.pick_up)
        self.name.update(TextInput, text=engine.storage.get("name", ""))
        self.show_menu()

    def on_press(self, event: ControlEvent) -> None:
        self.engine.storage["name"] = self.name.get("textInput").text.strip()
        self.menu.visible = False
        self.hero.position, self.health = self.home, 1.0
        for gem in self.gems:
            gem.visible = True
        self.count()

    on_submit = on_press

    def update(self, frame: Frame) -> None:
        if self.menu.visible:
            return
        self.health = max(self.health - frame.delta / (IN_WATER_S if self.wading else LASTS_S), 0)
        self.engine.entity("health").update(Bar, value=round(self.health, 2))
        if self.health == 0 or self.found == len(self.gems):
            self.finish()

    @property
    def found(self) -> int:
        return sum(not gem.visible for gem in self.gems)

    @property
    def wading(self) -> bool:
        pond = self.engine.entity("pond")
        (x, y), (width, height) = self.hero.position, pond.get("shape").size
        return math.hypot((x - pond.position[0]) / width, (y - pond.position[1]) / height) < 0.5

    def pick_up(self, name: str) -> None:
        self.engine.sounds.play(self.entity.properties["chime"])
        self.count()

    def count(self) -> None:
        self.engine.entity("score").update(Text, text=f"Gems: {self.found} of {len(self.gems)}")

    def finish(self) -> None:
        storage, score = self.engine.storage, 100 * self.found + round(100 * self.health)
        if score > storage.get("best", {"score": 0})["score"]:
            storage["best"] = {"score": score, "name": storage["name"] or "Nobody"}
        self.engine.entity("title").update(Text, text=f"{score} points")
        self.show_menu()

    def show_menu(self) -> None:
        if best := self.engine.storage.get("best"):
            self.engine.entity("best").update(Text, text=f"Best: {best['score']}, {best['name']}")
        self.menu.visible = True
        # Keys that are still held would type into the name, so a known player gets the button.
        known = "name" in self.engine.storage
        self.engine.controls.focus(self.engine.entity("play") if known else self.name)
