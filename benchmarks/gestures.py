"""Prints the mean milliseconds a frame of each gesture on one scene, as JSON.

It is run as a script, with the checkout to time on `PYTHONPATH`, so it uses only what the first
release has too.
"""

import argparse
import gc
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from assets import AssetLibrary, load_scene
from render import Engine, World
from render.gpu import offscreen_context

GESTURES = "play", "pan", "zoom", "drag"
WARM_UP = 3
Step = Callable[[int], None]


@contextmanager
def through_api(scene: Path, entity_id: str, gesture: str) -> Iterator[Step]:
    """A step is the change, the exact frame, and the wait for its pixels."""
    with (
        offscreen_context(),
        Engine(AssetLibrary(scene.parent), World(load_scene(scene))) as engine,
    ):
        entity, camera = engine.entity(entity_id), engine.camera
        (x, y), (left, top) = entity.position, camera.position

        def step(number: int) -> None:
            if gesture == "pan":
                camera.position = left + 6 * number, top
            elif gesture == "zoom":
                camera.zoom = 1 + number / 100
            elif gesture == "drag":
                entity.position = x + 3 * number, y - number
            engine.frame(number / 60 if gesture == "play" else 0)
            engine.renderer.device.finish()

        yield step


@contextmanager
def through_window(scene: Path, entity_id: str, gesture: str) -> Iterator[Step]:
    """A step is the input, and all until the editor's window shows its answer."""
    from PySide6.QtCore import QEvent

    from benchmarks.features.window import Session

    session = Session(scene)
    viewport, document = session.viewport, session.editor.document
    row, zoom = document.world.row(entity_id), viewport.state.zoom
    x, y = viewport.entity_matrix(row).point(0, 8)
    if gesture == "drag":
        document.select([entity_id])
        session.mouse(QEvent.Type.MouseButtonPress, (x, y))

    def step(number: int) -> None:
        if gesture == "play":
            document.set_time(number / 60)
        elif gesture == "pan":
            viewport.pan(6, 0)
        elif gesture == "zoom":
            viewport.zoom_to(zoom * (1 + number / 100), (x, y))
        else:
            session.mouse(QEvent.Type.MouseMove, (x + 6 + 3 * number, y - number))
        session.present()

    yield step
    if gesture == "drag" and viewport.entity_matrix(row).point(0, 8) == (x, y):
        raise SystemExit(f"the drag did not move {entity_id}")
    viewport.cancel_gesture()
    session.window.hide()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("entity", help="the id of the one to drag")
    parser.add_argument("--window", action="store_true")
    parser.add_argument("--frames", type=int, default=20)
    args, times = parser.parse_args(), {}
    drive = through_window if args.window else through_api
    for gesture in GESTURES:
        with drive(args.scene, args.entity, gesture) as step:
            for number in range(WARM_UP):
                step(number)
            started = time.perf_counter()
            for number in range(WARM_UP, WARM_UP + args.frames):
                step(number)
            times[gesture] = (time.perf_counter() - started) * 1000 / args.frames
    print(json.dumps(times), flush=True)
    gc.freeze()  # collecting closed windows after Qt has ended can hang or crash


if __name__ == "__main__":
    main()
