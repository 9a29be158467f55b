"""What a game adds to a scene: controls, storage, plugins and Play."""

import itertools
import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from assets.plugins import LoadedPlugins, find_plugins
from assets.storage import SceneStorage
from benchmarks.case import Timed, command, sized
from benchmarks.features.window import opened, write_scene
from benchmarks.paintings import engine_of, playing, saved
from render import Engine, LayerHandle
from render.scene import Bar, Button, Pin, ScrollArea, TextInput

Change = Callable[[int], object]
PLUGIN = """
from multiplane import ComponentType, FilterType, Plugin
from multiplane.scene import Data

class Amount(Data, frozen=True):
    amount: float = 0.5

class Demo(Plugin):
    def setup(self, engine):
        code = "uniform float uAmount; vec4 apply() { return source() * uAmount; }"
        engine.add_component(ComponentType("demoN.gauge", Amount))
        engine.add_filter(FilterType("demoN.dim", Amount, code))
"""


def _cell(number: int) -> tuple[int, int]:
    return 32 + number % 20 * 64, 14 + number // 20 * 28


def _bars(_engine: Engine, hud: LayerHandle, count: int) -> Change:
    bars = [hud.create(Bar(size=(60, 14)), position=_cell(n)) for n in range(count)]
    return lambda n: [bar.update(Bar, value=(n + at) % 997 / 997) for at, bar in enumerate(bars)]


def _hover(engine: Engine, hud: LayerHandle, count: int) -> Change:
    for n in range(count):
        hud.create(Button(f"Slot {n}", size=(60, 24), font_size=12), position=_cell(n))
    return lambda n: engine.pointer.move(*_cell(n % count))


def _typing(engine: Engine, hud: LayerHandle, count: int) -> Change:
    text = ("Far hills fade. " * count)[:count]
    engine.controls.focus(hud.create(TextInput(text=text, max_length=10_000), position=(640, 360)))
    engine.keyboard.command("end")
    return lambda n: engine.keyboard.type("abc "[n % 4])


def _scroll(engine: Engine, hud: LayerHandle, count: int) -> Change:
    area = hud.create(ScrollArea(size=(300, 600), content=(0, 52 * count)), position=(640, 360))
    for n in range(count):
        area.create(Button(f"Save {n}"), position=(0, 52 * n - 274))
    return lambda n: engine.pointer.wheel(640, 360, (0, 1 if n // 8 % 2 else -1))


def _resize(engine: Engine, hud: LayerHandle, count: int) -> Change:
    for n in range(count):
        hud.create(Bar(size=(60, 14)), Pin((n % 2, n % 3 / 2)), position=_cell(n))
    return lambda n: engine.resize((1280 - n % 9 * 16, 720))


def _on_hud(build: Callable[..., Change], count: int, folder: Path) -> Iterator[Timed]:
    with engine_of(saved(folder)) as engine:
        yield Timed(
            playing(engine, build(engine, engine.add_layer("hud", space="screen"), count)), 33
        )


def _menu(count: int, folder: Path) -> Path:
    return saved(folder, *({"button": Button(f"Slot {n}", size=(120, 32))} for n in range(count)))


def _first_frame(count: int, folder: Path) -> Timed:
    file = _menu(count, folder)

    def ours() -> None:
        with engine_of(file) as engine:
            engine.capture(0)

    return Timed(ours, 100)


def _storage(count: int, folder: Path) -> tuple[SceneStorage, dict[str, object]]:
    storage = SceneStorage(folder / "a.scene.json", folder)
    values = {f"chest {n}": {"open": False, "gold": n} for n in range(count)}
    storage.write(values, set())
    return storage, values


def _store(count: int, folder: Path) -> Timed:
    storage, scores = _storage(count, folder)[0], itertools.count()
    return Timed(lambda: storage.update({f"chest {n}": next(scores) for n in range(20)}), 1)


def _save(count: int, folder: Path) -> Timed:
    (storage, values), scores = _storage(count, folder), itertools.count()

    def bare() -> None:
        with (folder / "plain.json").open("w") as stream:
            stream.write(json.dumps(values))
            stream.flush()
            os.fsync(stream.fileno())

    return Timed(lambda: (storage.update(best=next(scores)), storage.save()), bare)


def _plugins(count: int, folder: Path) -> list[Path]:
    files = [folder / f"demo{n}.py" for n in range(count)]
    for file in files:
        file.write_text(PLUGIN.replace("demoN", file.stem))
    return files


def _load(count: int, folder: Path) -> Timed:
    files = _plugins(count, folder)

    def ours() -> None:
        LoadedPlugins(sources := find_plugins(files)).close()
        assert not sources[0].error, sources[0].error

    return Timed(ours, 100)


def _check(count: int, folder: Path) -> Timed:
    options, file = [f"--plugin={each}" for each in _plugins(count, folder)], saved(folder)
    return Timed(command("check", file, *options), command("check", file))


def _play(write: Callable[[int, Path], Path], count: int, folder: Path) -> Iterator[Timed]:
    with opened(write(count, folder)) as session:
        play, stop = (partial(session.editor.trigger, f"play.{x}") for x in ("play", "stop"))
        yield Timed(lambda: (session.drawn(play)(), stop()), 200)


CASES = [
    *sized("{} bars change", "33 ms", partial(_on_hud, _bars), 5, 200),
    *sized("hover over {} buttons", "33 ms", partial(_on_hud, _hover), 10, 500),
    *sized("type after {:,} letters", "33 ms", partial(_on_hud, _typing), 10, 5000),
    *sized("scroll {:,} buttons", "33 ms", partial(_on_hud, _scroll), 30, 1000),
    *sized("resize with {} pins", "33 ms", partial(_on_hud, _resize), 200),
    *sized("first frame of {} buttons", "100 ms", _first_frame, 5, 200),
    *sized("store 20 of {:,} values", "1 ms", _store, 20, 5000),
    *sized("save {:,} stored values", "json.dumps and fsync", _save, 20, 5000),
    *sized("load {} plugins", "100 ms", _load, 2, 20),
    *sized("check with {} plugins, as a command", "without them", _check, 20),
    *sized("window: start to play {} buttons", "200 ms", partial(_play, _menu), 20),
    *sized("window: start to play {:,} entities", "200 ms",
           partial(_play, lambda count, folder: write_scene(folder, count)), 20_000),
]  # fmt: skip
