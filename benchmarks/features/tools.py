"""The scatter brush, the timeline and the curve editor, in the window."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent

from benchmarks.case import Case, Step, Timed, sized
from benchmarks.features.window import FEW, MANY, Session, opened, write_scene
from benchmarks.paintings import saved
from editor.drops import DraggedAsset
from editor.panels.timeline.lanes import ROW, RULER
from editor.tools.scatter_brush import ScatterBrush, ScatterSettings
from render.scene import Animation, Key, Shape, Track

PRESS, MOVE, RELEASE = (
    QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease,
)  # fmt: skip


def _proven(session: Session, step: Step) -> Step:
    """A gesture that missed its target would look fast."""
    editor, heard, drawn = session.editor, [], session.drawn(step)
    session.draw()
    for signal in (editor.changed, editor.time_changed, editor.selection_changed):
        signal.connect(lambda *_: heard.append(True))
    assert any((drawn(), heard)[1] for _ in range(9)), "the gesture changes nothing"
    return drawn


def _stroke(session: Session, brush: ScatterBrush, mode: str = "paint") -> Step:
    """Each step is 12 px further on a zigzag over the view."""
    brush.set_mode(mode)
    path = ((100 + abs(n * 12 % 1400 - 700), 100 + n * 2 % 500) for n in itertools.count())
    session.mouse(PRESS, next(path))
    return lambda: session.mouse(MOVE, next(path))


def _dab(session: Session, _brush: ScatterBrush) -> Step:
    spots = ((100 + n * 53 % 700, 100 + n * 37 % 500) for n in itertools.count())
    return lambda: [session.mouse(kind, at) for at in [next(spots)] for kind in (PRESS, RELEASE)]


def _fill(session: Session, brush: ScatterBrush) -> Step:
    brush.set_mode("area")

    def fill() -> None:
        for kind, at in ((PRESS, (100, 100)), (MOVE, (800, 600)), (RELEASE, (800, 600))):
            session.mouse(kind, at)
        session.draw()
        session.editor.trigger("edit.undo")

    return fill


def _randomize(session: Session, _brush: ScatterBrush) -> Step:
    session.editor.document.select_rows(session.bulk())
    return partial(session.editor.trigger, "scatter.randomize")


def _scatter(make: Callable[..., Step], ms: float, count: int, folder: Path) -> Iterator[Timed]:
    with opened(write_scene(folder, count)) as session:
        session.viewport.set_tool("scatter")
        brush = session.editor.service(ScatterBrush)
        brush.take_assets(DraggedAsset(str(folder / f"{n}.png")) for n in range(4))
        brush.set_settings(ScatterSettings(spacing=10, radius=40))
        session.present()
        yield Timed(_proven(session, make(session, brush)), ms)


def _dragging(session: Session, x: float, y: float) -> Step:
    sheet, steps = session.window.panels["timeline"].sheet, itertools.cycle(range(6, 60, 5))
    session.mouse(PRESS, (x, y), sheet.viewport())
    return lambda: session.mouse(MOVE, (x + next(steps), y + 4), sheet.viewport())


def _select(session: Session, _sheet: object) -> Step:
    document = session.editor.document
    selections = itertools.cycle((document.target.ids[1:], document.target.ids))
    return lambda: document.select(next(selections))


def _scrub(session: Session, sheet: object) -> Step:
    return _dragging(session, sheet.lanes.x(2), RULER - 8)


def _move_keys(session: Session, sheet: object, every: bool = False) -> Step:
    sheet.select(set(sheet.lanes.all_keys()) if every else set())
    return _dragging(session, sheet.lanes.x(2), sheet.lanes.top(0) + ROW / 2)


def _shape_curve(session: Session, sheet: object) -> Step:
    session.window.panels["timeline"].curves.click()
    at = next(sheet.graph.handles()).position
    return _dragging(session, at.x(), at.y())


def _timeline(
    make: Callable[..., Step], ms: float, size: tuple[int, int], folder: Path
) -> Iterator[Timed]:
    """All the entities are selected. Each has so many keys on each of three tracks."""
    count, times = size[0], [8 * n / size[1] for n in range(size[1])]

    def animation(seed: int) -> Animation:
        values = [(seed * 131 + n * 37) % 600 for n in range(len(times))]
        keys = tuple(Key(t, v, (0.4, 0, 0.2, 1)) for t, v in zip(times, values, strict=True))
        places = tuple(Key(k.time, (100 + 130 * k.time, 60 + k.value), k.ease) for k in keys)
        fades = tuple(Key(k.time, 1 - k.value / 1000) for k in keys)
        tracks = Track("position", places), Track("rotation", keys), Track("alpha", fades)
        return Animation(tracks=tracks)

    parts = ({"shape": Shape(size=(24, 24)), "animation": animation(n)} for n in range(count))
    with opened(saved(folder, *parts), "timeline") as session:
        session.editor.document.select(list(map(str, range(count))))
        session.present()
        sheet = session.window.panels["timeline"].sheet
        step = _proven(session, make(session, sheet))
        yield Timed(lambda: (step(), sheet.grab()), ms)


def _brushing(name: str, make: Callable[..., Step], ms: float, *counts: int) -> list[Case]:
    return sized(f"scatter: {name}", f"{ms} ms", partial(_scatter, make, ms), *counts)


def _keying(name: str, make: Callable[..., Step], ms: float, *sizes: object) -> list[Case]:
    name = f"timeline: {name}, {{0[0]}} entities of {{0[1]}} keys a track"
    return sized(name, f"{ms} ms", partial(_timeline, make, ms), *sizes)


SMALL, WIDE, LONG = (2, 4), (50, 20), (2, 400)
CASES = [
    *_brushing("a step of a stroke among {:,}", _stroke, 33, FEW, MANY),
    *_brushing("a step of the eraser among {:,}", partial(_stroke, mode="erase"), 33, MANY),
    *_brushing("a click among {:,}", _dab, 100, MANY),
    *_brushing("fill the view among {}, and undo it", _fill, 200, FEW),
    *_brushing("randomize {:,}", _randomize, 200, 10_000),
    *_keying("select", _select, 100, WIDE),
    *_keying("scrub", _scrub, 33, SMALL, WIDE, LONG),
    *_keying("drag a key", _move_keys, 33, SMALL, WIDE),
    *_keying("drag all keys", partial(_move_keys, every=True), 100, WIDE),
    *_keying("drag on a curve", _shape_curve, 33, SMALL, LONG),
]
