"""The camera and the atmosphere, on paintings in depth. `filters` has each effect by itself."""

import itertools
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.case import Timed, command, sized
from benchmarks.features.window import opened
from benchmarks.paintings import engine_of, in_depth, playing
from editor.target import SCENE
from render.scene import Camera, Curves, LightShafts, Water

FEW, MANY = 4, 24
LENS = Camera(aperture=8)
MOVES = {
    "zoom": lambda n: 1.1 + n % 50 / 200,
    "dolly": lambda n: 0.1 + n % 50 / 200,
    "focus": lambda n: 0.3 + n % 50 / 100,
    "position": lambda n: (640 + 3 * (n % 50), 360),
}
ATMOSPHERE = Water(), LightShafts(), Curves(((0, 0), (0.3, 0.2), (1, 1)))


def _beside(field: str, plain: str, aperture: float, count: int, folder: Path) -> Iterator[Timed]:
    """Moves `field` of the camera, beside moving `plain` with everything sharp."""
    with engine_of(in_depth(folder, count)) as engine:

        def move(field: str, aperture: float, number: int) -> None:
            engine.camera.aperture, engine.camera.dolly = aperture, 0
            setattr(engine.camera, field, MOVES[field](number))

        yield Timed(*(playing(engine, partial(move, *x)) for x in ((field, aperture), (plain, 0))))


def _drag(field: str, count: int, folder: Path, **settings: object) -> Iterator[Timed]:
    with opened(in_depth(folder, count, **settings)) as session:
        numbers, values = itertools.count(), MOVES.get(field.removeprefix("camera."), float)
        change = partial(session.editor.document.set, SCENE, field, merge="drag")
        yield Timed(session.settled(lambda: change(values(next(numbers)))), 33)


def _weather(count: int, folder: Path) -> Iterator[Timed]:
    with engine_of(in_depth(folder, count, filters=ATMOSPHERE)) as engine:
        yield Timed(playing(engine), 33)


def _preview(count: int, folder: Path) -> Iterator[Timed]:
    with opened(in_depth(folder, count, filters=ATMOSPHERE)) as session:
        times, document = itertools.count(0, 1 / 30), session.editor.document
        yield Timed(session.settled(lambda: document.set_time(next(times))), 33)


def _stack_view(count: int, folder: Path) -> Iterator[Timed]:
    with opened(in_depth(folder, count)) as session:
        toggle = session.drawn(partial(session.editor.trigger, "view.stack"))
        yield Timed(lambda: (toggle(), toggle()), 200)


def _render(count: int, folder: Path) -> Timed:
    file = in_depth(folder, count, camera=LENS, filters=ATMOSPHERE)
    return Timed(command("render", file, "--camera", "640,360,1,0.3", "-o", folder / "a.png"), 1000)


CASES = [
    *sized("dolly through {} layers", "a zoom", partial(_beside, "dolly", "zoom", 0), FEW, MANY),
    *sized(
        "pull focus over {} layers", "a sharp zoom", partial(_beside, "focus", "zoom", 8), FEW, MANY
    ),
    *sized(
        "pan over {} blurred layers", "sharp", partial(_beside, "position", "position", 8), MANY
    ),
    *sized("window: drag the dolly, {} layers", "33 ms", partial(_drag, "camera.dolly"), FEW, MANY),
    *sized(
        "window: drag the focus, {} layers",
        "33 ms",
        partial(_drag, "camera.focus", camera=LENS),
        FEW,
        MANY,
    ),
    *sized("window: the stack view of {} layers, and back", "200 ms", _stack_view, FEW, MANY),
    *sized("play water, shafts and curves over {} layers", "33 ms", _weather, FEW, MANY),
    *sized("window: preview them over {} layers", "33 ms", _preview, MANY),
    *sized("render them with a lens over {} layers, as a command", "1 s", _render, MANY),
]
