"""The panels, each as a window of its own, with its repaint. Then what a suggested plan gains."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from assets import load_scene
from benchmarks.case import Case, Step, Timed
from benchmarks.features.window import BULK, FEW, MANY, application, write_scene
from editor import theme
from editor.context import Editor
from editor.document import Document
from editor.edits import entities, layers
from editor.panel import Panel
from editor.panels.asset_browser import listing, relink, thumbnails
from editor.panels.inspector.panel import InspectorPanel
from editor.panels.scene_tree.panel import SceneTreePanel
from editor.panels.segment_plan import edits
from editor.panels.segment_plan.panel import SegmentPlanPanel
from editor.widgets.field import FieldEdit
from render.ecs import World
from render.gpu import offscreen_context
from render.runtime import Engine
from render.runtime.plan_trial import Trial
from render.scene import Animation, Key, Layer, MemoryAssets, Scene, Sprite, Track

DOT = {"dot": np.full((12, 12, 4), 200, np.uint8)}


@contextmanager
def _in_panel(
    kind: type[Panel], make: Callable[..., Step], count: int, budget: float, folder: Path
) -> Iterator[Timed]:
    theme.apply(application(), "dark")
    file = write_scene(folder, count)
    editor = Editor(QSettings(str(folder / "s.ini"), QSettings.Format.IniFormat), folder)
    editor.add_document(Document(load_scene(file), file))
    panel = kind(editor)
    panel.resize(290, 600)
    panel.show()
    QTest.qWaitForWindowExposed(panel)
    step = make(panel, editor.document)
    yield Timed(lambda: (step(), editor.document.flush(), QApplication.processEvents()), budget)
    panel.hide()
    editor.close()


def _first(document: Document, count: int) -> np.ndarray:
    """Scattered over the tree."""
    return np.random.default_rng(1).permutation(np.flatnonzero(document.world.alive))[:count]


def _select(count: int, _panel: Panel, document: Document) -> Step:
    rows = _first(document, 2 * count)
    halves = itertools.cycle((rows[:count], rows[count:]))
    return lambda: document.select_rows(next(halves))


def _search(panel: SceneTreePanel, _document: Document) -> Step:
    words = itertools.cycle(("sprite", "nothing"))
    return lambda: panel.search.setText(next(words))


def _delete_or_undo(_panel: Panel, document: Document) -> Step:
    entities.delete(document, document.world.ids[_first(document, 1)].tolist())
    return lambda: document.history.jump(1 - document.history.position)


def _scrub(count: int, panel: InspectorPanel, document: Document) -> Step:
    document.select_rows(_first(document, count))
    form = panel.parts[panel.shown[0]].section.body
    form.begin()
    return lambda: form.submit(FieldEdit(("position", 0), lambda x: x + 1))


def _edit_component(panel: InspectorPanel, document: Document) -> Step:
    document.select_rows(_first(document, BULK))
    [key] = (key for key in panel.shown if key.name == "sprite")
    form, fills = panel.parts[key].section.body, itertools.cycle(("repeat", "stretch"))
    return lambda: form.submit(FieldEdit(("fill",), next(fills)))


def _move_layer(count: int, _panel: Panel, document: Document) -> Step:
    extra = [Layer(f"more{index}") for index in range(count - 4)]
    layers.set_layers(document, [*document.world.authored_layers, *extra], "")
    edits.isolate(document, ["layer1"])
    places = itertools.cycle((0, 1))
    return lambda: edits.move_into(document, ["layer2"], next(places), 0)


def _find_missing(_panel: Panel, document: Document) -> Step:
    return partial(relink.missing_paths, document)


@contextmanager
def _thumbnail(side: int, folder: Path) -> Iterator[Timed]:
    noise = np.random.default_rng(1).integers(0, 256, (side // 8, side // 8, 4), np.uint8)
    Image.fromarray(noise).resize((side, side)).save(file := folder / "art.png")
    item = listing.AssetItem("image", file.name, file)
    yield Timed(
        partial(thumbnails.picture_of, item), lambda: Image.open(file).thumbnail((112, 112))
    )


@contextmanager
def _listing(count: int, folder: Path) -> Iterator[Timed]:
    for index in range(count):
        (folder / f"tree{index}.png").touch()
    yield Timed(
        partial(listing.items_in, listing.BrowserLocation(folder)),
        lambda: sorted((file.name, file.stat()) for file in folder.iterdir()),
    )


def weather_scene() -> Scene:
    """Full-screen animation between heavy still layers, all in one segment, at 1280×720."""
    world, chance = World(), np.random.default_rng(1)
    world.set_layers([Layer(key) for key in ("sea", "land", "weather", "labels")])
    for key, count in (("sea", 30_000), ("land", 30_000), ("labels", 5_000)):
        places = chance.uniform(0, (1280, 720), (count, 2)).round()
        world.create(key, count, {"sprite": Sprite("dot")}, position=places)
    fading = Animation("pingpong", (Track("alpha", (Key(0, 0.1), Key(2, 0.5))),))
    veil = Sprite("dot", anchor=(0, 0), size=(1280, 720))
    world.create("weather", 1, {"sprite": veil, "animation": fading})
    return world.to_scene()


@contextmanager
def _suggested(_folder: Path) -> Iterator[Timed]:
    def frame(engine: Engine) -> None:
        engine.frame(engine.time + 1 / 60)
        engine.renderer.device.finish()

    application()
    with offscreen_context():
        scene, assets = weather_scene(), MemoryAssets(DOT)
        trial = Trial(scene, assets)
        list(trial.steps())
        assert trial.suggestion is not None
        engines = [
            Engine(assets, World(replace(scene, plan=p)))
            for p in (trial.suggestion.plan, scene.plan)
        ]
        for engine in engines:
            frame(engine)
        yield Timed(*(partial(frame, engine) for engine in engines))
        for engine in engines:
            engine.dispose()


def _budgeted(
    name: str, kind: type[Panel], make: Callable[..., Step], count: int, budget: float
) -> Case:
    prepare = partial(_in_panel, kind, make, count, budget)
    return Case(f"{name}, {count:,} entities", f"a budget of {budget:g} ms", prepare)


CASES = [
    *(
        _budgeted("tree: select one", SceneTreePanel, partial(_select, 1), n, 16)
        for n in (FEW, MANY)
    ),
    _budgeted("tree: select 10,000", SceneTreePanel, partial(_select, BULK), MANY, 200),
    _budgeted("tree: delete one, or undo", SceneTreePanel, _delete_or_undo, MANY, 16),
    _budgeted("tree: search", SceneTreePanel, _search, MANY, 50),
    _budgeted("inspector: select one", InspectorPanel, partial(_select, 1), MANY, 16),
    _budgeted("inspector: select 10,000", InspectorPanel, partial(_select, BULK), MANY, 200),
    _budgeted("inspector: scrub one", InspectorPanel, partial(_scrub, 1), MANY, 16),
    _budgeted("inspector: scrub 10,000", InspectorPanel, partial(_scrub, BULK), MANY, 200),
    _budgeted("inspector: edit 10,000 sprites", InspectorPanel, _edit_component, MANY, 200),
    *(
        _budgeted(
            f"plan: move one of {n} layers", SegmentPlanPanel, partial(_move_layer, n), FEW, 16
        )
        for n in (4, 300)
    ),
    _budgeted("relink: find what is missing", SceneTreePanel, _find_missing, MANY, 200),
    *(
        Case(f"assets: thumbnail of {n} px", "Pillow alone", partial(_thumbnail, n))
        for n in (128, 2048)
    ),
    *(
        Case(f"assets: list {n:,} files", "iterdir and stat", partial(_listing, n))
        for n in (50, 5000)
    ),
    Case(
        "suggested plan: a frame of weather between 65,000 sprites",
        "all in one segment",
        _suggested,
    ),
]
