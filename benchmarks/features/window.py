"""The editor, through its real window.

A step is the input, the panels' catching up, and the viewport's frame with its overlays. Qt's
compositing of the window, and the renderer's first full draw, are cases of their own.
Run as a module, it prints the peak memory of the work on 100,000 entities.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, QEventLoop, QPointF, QSettings, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from app.collector import collect_on_this_thread
from app.graphics import prepare_opengl
from app.window import MainWindow
from assets import save_scene
from benchmarks.case import Case, Step, Timed
from editor.target import EditTarget
from render.ecs import World
from render.ecs.rows import objects
from render.scene import Layer, Sprite

MANY, BULK, FEW = 100_000, 10_000, 200
SIZE = (1600, 900)
FIRST_FRAME = """
import os
from app import editor_main
from app.editor_main import run_editor

def data_folder(real=editor_main.data_folder):  # called after the imports, which stay as they are
    from editor.viewport import Viewport

    def paint(self, screen, paint=Viewport.draw):
        was_loading = self.document.assets.loading
        paint(self, screen)
        if len(self.document.world) and not (was_loading or self.document.assets.loading):
            self.frameSwapped.connect(lambda: os._exit(0))

    Viewport.draw = paint
    return real()

editor_main.data_folder = data_folder
run_editor(None)
"""
WITHOUT_DRAWING = """
from editor.viewport.pictures import ViewportRenderer
ViewportRenderer.draw = lambda self, screen: None
"""


def write_scene(folder: Path, count: int) -> Path:
    """Small sprites on four layers, as dense at any count: about 2,500 are in view."""
    chance = np.random.default_rng(1)
    for index in range(16):
        Image.new("RGBA", (16, 16), (*chance.integers(0, 256, 3).tolist(), 255)).save(
            folder / f"{index}.png"
        )
    world, sprites = World(), objects([Sprite(f"{index}.png") for index in range(16)])
    world.set_layers([Layer(f"layer{index}") for index in range(4)])
    reach = np.multiply((640, 360), max(count / 2000, 1) ** 0.5)
    for layer in world.layers:
        places = (chance.uniform(-1, 1, (count // 4, 2)) * reach + (640, 360)).round()
        art = {"sprite": sprites[chance.integers(0, 16, count // 4)]}
        world.create(layer.id, count // 4, art, position=places)
    save_scene(world.to_scene(), folder / "many.scene.json")
    return folder / "many.scene.json"


def application() -> QApplication:
    """Call it before anything that draws, which would make an application without widgets."""
    if QApplication.instance() is None:
        prepare_opengl()
        collect_on_this_thread(QApplication([]))
    return QApplication.instance()


class Session:
    def __init__(self, file: Path) -> None:
        application()
        self.file, folder = file, file.parent
        self.window = MainWindow(
            QSettings(str(folder / "s.ini"), QSettings.Format.IniFormat), folder
        )
        self.editor, self.viewport = self.window.editor, self.window.editor.viewport
        self.window.resize(*SIZE)
        self.window.start(self.file)
        QTest.qWaitForWindowExposed(self.window)
        self.draw()
        self.editor.document.assets.wait()
        self.present()

    def draw(self) -> None:
        self.editor.document.flush()
        with self.editor.drawing() as engine:
            self.viewport.paintGL()
            if engine:
                engine.renderer.device.finish()

    def present(self) -> None:
        _until_swapped(self.viewport)

    def mouse(
        self, kind: QEvent.Type, point: tuple[float, float], on: QWidget | None = None
    ) -> None:
        left, none, at = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, QPointF(*point)
        button = none if kind == QEvent.Type.MouseMove else left
        held = none if kind == QEvent.Type.MouseButtonRelease else left
        event = QMouseEvent(kind, at, at, button, held, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(on or self.viewport, event)

    def spots(self) -> list[tuple[float, float]]:
        """Of sprites in the front layer, near the middle."""
        world = self.editor.document.world
        rows = world.tree.order("layer3")
        rows = rows[np.argsort(np.abs(world.authored["position"][rows] - (640, 360)).max(axis=1))]
        return [self.viewport.entity_matrix(row).point(0, 0) for row in rows[:20].tolist()]

    def bulk(self) -> np.ndarray:
        """Those nearest the middle, so that all in view are among them."""
        world = self.editor.document.world
        rows = np.flatnonzero(world.alive)
        return rows[
            np.argsort(np.abs(world.authored["position"][rows] - (640, 360)).max(axis=1))[:BULK]
        ]

    def drawn(self, step: Step) -> Step:
        return lambda: (step(), self.draw())

    def settled(self, step: Step) -> Step:
        """Drawn, once the viewport has found the size of its drafts."""
        for _ in range(8):
            self.drawn(step)()
        return self.drawn(step)


@contextmanager
def opened(file: Path, panel: str | None = None) -> Iterator[Session]:
    session = Session(file)
    try:
        if panel:
            session.editor.show_panel(panel)
            session.present()
        yield session
    finally:
        session.window.shut_down()
        session.window.hide()
        session.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _until_swapped(widget: QOpenGLWidget) -> None:
    loop = QEventLoop()
    widget.frameSwapped.connect(loop.quit)
    widget.update()
    loop.exec()
    widget.frameSwapped.disconnect(loop.quit)


def _open(session: Session) -> Step:
    return lambda: session.window.files.reload(session.editor.document)


def _first_draw(session: Session) -> Step:
    return session.drawn(lambda: session.viewport.pictures.release(session.editor.document))


def _save(session: Session) -> Step:
    return lambda: session.window.files.save_to(session.editor.document, session.file)


def _save_unshared(session: Session) -> Step:
    world = session.editor.document.world
    sprites = objects([Sprite(f"{n % 16}.png", size=(16 + n / MANY, 16.0)) for n in range(MANY)])
    world.set_component(np.flatnonzero(world.alive), "sprite", sprites)
    return _save(session)


def _click(session: Session) -> Step:
    spots = itertools.cycle(session.spots())

    def click() -> None:
        session.mouse(QEvent.Type.MouseButtonPress, spot := next(spots))
        session.mouse(QEvent.Type.MouseButtonRelease, spot)

    return session.drawn(click)


def _drag_input(session: Session) -> Step:
    (x, y), steps = session.spots()[0], itertools.cycle(range(6, 120, 3))
    session.mouse(QEvent.Type.MouseButtonPress, (x, y))
    return lambda: session.mouse(QEvent.Type.MouseMove, (x + next(steps), y))


def _drag(session: Session) -> Step:
    return session.drawn(_drag_input(session))


def _drag_to_pixels(session: Session) -> Step:
    move = _drag_input(session)
    return lambda: (move(), session.present())


def _rename(session: Session) -> Step:
    document, names = session.editor.document, map(str, itertools.count())
    document.select_rows(session.bulk()[:1])
    return session.drawn(lambda: document.set(document.target, "name", next(names)))


def _undo_and_redo(edit: str, count: int, session: Session) -> Step:
    editor, actions = session.editor, itertools.cycle(("edit.undo", "edit.redo"))
    editor.document.select_rows(session.bulk()[:count])
    editor.trigger(edit)
    session.draw()
    return session.drawn(lambda: editor.trigger(next(actions)))


def _select_bulk(session: Session) -> Step:
    document = session.editor.document
    ids = document.world.ids[session.bulk()].tolist()
    targets = itertools.cycle((EditTarget.entities(ids), EditTarget.entities(ids[1:])))
    return session.drawn(lambda: document.select_target(next(targets)))


def _drag_bulk(session: Session) -> Step:
    session.editor.document.select_rows(session.bulk())
    return _drag(session)


def _pan(session: Session) -> Step:
    return session.drawn(lambda: session.viewport.pan(3, 1))


def _zoom(session: Session) -> Step:
    zooms = itertools.cycle((0.9, 1.1, 1.3, 1.1))
    return session.drawn(lambda: session.viewport.zoom_to(next(zooms)))


@contextmanager
def _in_session(
    make: Callable[[Session], Step], count: int, budget: float | None, folder: Path
) -> Iterator[Timed]:
    """With no budget, the floor is a window of one empty `QOpenGLWidget` of the same size."""
    with opened(write_scene(folder, count)) as session:
        bare, empty = QMainWindow(), QOpenGLWidget()
        if budget is None:
            bare.setCentralWidget(empty)
            bare.resize(*SIZE)
            bare.show()
            QTest.qWaitForWindowExposed(bare)
        yield Timed(make(session), budget or partial(_until_swapped, empty))
        bare.deleteLater()


@contextmanager
def _start(script: str, budget: float, folder: Path) -> Iterator[Timed]:
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    # With bytecode, as after any installation. The first run writes it.
    caching = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment = os.environ | caching | {"MULTIPLANE_HOME": str(folder)}
    subprocess.run(command, cwd=root, env=environment, check=True, timeout=120)
    # With a timeout, the wait would poll only every 50 ms.
    yield Timed(lambda: subprocess.run(command, cwd=root, env=environment, check=True), budget)


def _case(
    name: str, make: Callable[[Session], Step], budget: float | None, count: int = MANY
) -> Case:
    floor = "budget" if budget else "an empty QOpenGLWidget"
    return Case(
        f"window, {count:,} entities: {name}", floor, partial(_in_session, make, count, budget)
    )


_NUDGE = "arrange.nudge_right_10"
CASES = [
    Case(
        "window: start to the example's first frame", "budget", partial(_start, FIRST_FRAME, 1200)
    ),
    Case(
        "window: the same without the renderer's first full draw",
        "budget",
        partial(_start, WITHOUT_DRAWING + FIRST_FRAME, 1500),
    ),
    _case("open", _open, 2000),
    _case("first full draw", _first_draw, 500),
    _case("save", _save, 1000),
    _case("save, with no two sprites alike", _save_unshared, 1000),
    _case("click", _click, 16),
    _case("drag step", _drag, 16),
    _case("rename", _rename, 16),
    _case("undo a move", partial(_undo_and_redo, _NUDGE, 1), 16),
    _case("delete one, and undo it", partial(_undo_and_redo, "edit.delete", 1), 16),
    _case("pan", _pan, 16),
    _case("zoom", _zoom, 100),
    _case("select 10,000", _select_bulk, 200),
    _case("drag 10,000", _drag_bulk, 200),
    _case("undo a move of 10,000", partial(_undo_and_redo, _NUDGE, BULK), 200),
    _case("delete 10,000, and undo it", partial(_undo_and_redo, "edit.delete", BULK), 200),
    _case("drag, from input to pixels", _drag_to_pixels, None),
    _case("click", _click, 16, FEW),
    _case("drag, from input to pixels", _drag_to_pixels, None, FEW),
    _case("Qt's compositing alone", lambda session: session.present, None, FEW),
]


def print_memory() -> None:
    import resource

    def report(when: str) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"peak {when}: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")

    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as elsewhere:
        session = Session(elsewhere.submit(write_scene, Path(folder), MANY).result())
        for make in (_select_bulk, partial(_undo_and_redo, "edit.delete", BULK), _drag_bulk):
            make(session)()
        report(f"after opening and editing {MANY:,} entities")
        _save(session)()
        report("while saving them")
        session.window.shut_down()


if __name__ == "__main__":
    print_memory()
