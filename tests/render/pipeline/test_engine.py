import gc
import subprocess
import sys

import numpy as np
import pytest

from history import History, Reversible
from render import (
    ComponentType,
    Engine,
    EngineError,
    FilterType,
    HistoryPlugin,
    Plugin,
    RenderPass,
    Script,
    StaleEntityError,
    System,
    View,
    World,
    offscreen_context,
)
from render.art.drawable import Drawable, Stamp
from render.geometry import Affine
from render.scene import Animation, Data, Key, LayerData, MemoryAssets, Scene, Stage, Track
from render.scene.filters import PluginFilter
from tests.render.pipeline.stagecraft import ART, GREEN, RED, WHITE, area_of, at, box

STEP = 1 / 60


class Square(Data, frozen=True):
    side: float = 4.0


class Gain(Data, frozen=True):
    green: float = 1.0


def square_pipe(square, resources):
    return Drawable(Stamp(resources.white, Affine(square.side, 0, 0, square.side)))


def slide(entity):
    entity.set(Animation("once", (Track("position", (Key(0, (0, 0)), Key(1, (30, 0)))),)))


def test_a_scene_without_state_jumps_to_any_time(engine, layer):
    slide(box(layer, 0, 0, 4, 4))
    for time, x in ((0.5, 15), (1e7, 30), (0.1, 3)):
        assert area_of(engine.capture(time), WHITE) == (x, 0, 4, 4)
    assert engine.timed


def test_a_capture_equals_the_matching_frame_of_a_sequence(stage):
    class Faller(Script):
        speed = 0

        def update(self, frame):
            self.speed += 3600 * frame.delta / 10
            self.entity.move(0, self.speed * frame.delta)

    def falling():
        engine = stage()
        box(engine.layer("main"), 0, 0, 4, 4).add_script(Faller())
        return engine

    sequence = falling()
    frames = [sequence.capture(n / 24) for n in range(9)]
    assert np.array_equal(falling().capture(8 / 24), frames[8])
    assert area_of(frames[8], WHITE) == (0, sum(range(21)) / 10, 4, 4)


def test_delta_is_zero_at_first_after_a_resume_and_after_being_hidden(engine):
    frames = []
    engine.add_system(lambda frame: frames.append(frame[:2]))
    engine.tick(100)
    engine.tick(100 + STEP)
    for now, interruption in ((200, "paused"), (300, "hidden")):
        setattr(engine.clock, interruption, True)
        engine.tick(now - 1)
        setattr(engine.clock, interruption, False)
        engine.tick(now)
        engine.tick(now + STEP)
    times = [0, STEP, STEP, 2 * STEP, 2 * STEP, 3 * STEP]
    assert frames == list(zip(times, [0, STEP] * 3, strict=True))


def test_ticks_keep_pace_with_a_jittery_clock_and_never_catch_up_far(engine):
    counts = []
    engine.add_system(lambda frame: counts.__setitem__(-1, counts[-1] + 1))
    for now in [*(n * STEP + 0.003 * (-1) ** n * (n > 0) for n in range(30)), 500]:
        counts.append(0)
        engine.tick(now)
    assert counts == [1] * 30 + [6]


def test_step_advances_once_while_paused(engine):
    deltas = []
    engine.add_system(lambda frame: deltas.append(frame.delta))
    engine.tick(0)
    engine.clock.paused = True
    engine.step()
    engine.tick(5)
    assert (deltas, engine.time) == ([0, STEP], STEP)


def test_an_unchanged_frame_submits_nothing_and_one_view_is_not_copied(engine, layer):
    box(layer, 0, 0, 4, 4)
    image, device = engine.frame(0), engine.renderer.device
    before = device.submissions
    assert engine.frame(1).texture is image.texture is engine.renderer.render(engine.view).texture
    assert device.submissions == before == 1 and not engine.timed


def test_the_camera_is_saved_outside_a_frame_only(engine, layer):
    box(layer, 20, 15, 4, 4)
    engine.camera.zoom = 2
    engine.add_system(lambda frame: setattr(engine.camera, "position", (25, 15)))
    assert area_of(engine.capture(0), WHITE) == (10, 15, 8, 8)
    saved = engine.world.authored_settings.camera
    assert (saved.position, saved.zoom) == (None, 2)
    with pytest.raises(ValueError, match="zoom"):
        engine.camera.zoom = 0


def test_another_world_can_take_the_defaults_place(engine, layer):
    old = box(layer, 0, 0, 4, 4)
    engine.frame()
    engine.world = World(Scene(Stage((8, 8), "#ff0000")))
    assert area_of(engine.capture(), RED) == (0, 0, 8, 8)
    assert not old.alive and engine.worlds == (engine.world,)


def test_a_plugin_adds_a_component_a_filter_a_system_and_a_pass(gl):
    class Corner(RenderPass):
        def draw(self, context):
            context.canvas.clipped(context.canvas.clip.shifted(18, 18)).clear((1, 0, 0, 1))

    class Everything(Plugin):
        def setup(self, engine):
            code = "uniform float uGreen;vec4 apply() { return source() * vec4(0, uGreen, 0, 1); }"
            engine.add_component(ComponentType("t.square", Square, pipe=square_pipe))
            engine.add_filter(FilterType("t.gain", Gain, code))
            engine.add_pass(Corner())
            squares = engine.query(Square)
            engine.add_system(lambda f: squares.update(Square, side=4 + round(60 * f.time)))

    scene = Scene(Stage((20, 20)), layers=(LayerData("main"),), filters=(PluginFilter("t.gain"),))
    with Engine(None, World(scene), plugins=[Everything()]) as engine:
        Engine(plugins=[Everything()]).dispose()
        engine.layer("main").create(Square())
        assert area_of(engine.capture(0), GREEN) == (0, 0, 4, 4)
        pixels = engine.capture(3 * STEP)
        assert (area_of(pixels, GREEN), area_of(pixels, RED)) == ((0, 0, 7, 7), (18, 18, 2, 2))
    with Engine(None, World(scene)) as engine:
        assert "no plugin provides" in engine.problems()[0].message


class Noting(Plugin, System, RenderPass):
    def __init__(self, log, name, error=None):
        self.log, self.name, self.error = log, name, error

    def draw(self, context):
        pass

    def dispose(self):
        self.log.append(self.name)
        if self.error:
            raise self.error

    stop = dispose


def test_a_failing_plugin_disposes_those_before_it():
    class Failing(Noting):
        def setup(self, engine):
            raise KeyError("set-up")

    log = []
    with pytest.raises(KeyError):
        Engine(plugins=[Noting(log, "a"), Noting(log, "b"), Failing(log, "c"), Noting(log, "d")])
    assert log == ["b", "a"]


def test_the_history_plugin_clears_both_stacks():
    history = History()
    for _ in range(2):
        history.run(Reversible(lambda: None, lambda: None), "step")
    history.undo()
    engine = Engine(plugins=[HistoryPlugin(history)])
    assert history.can_undo and history.can_redo
    engine.dispose()
    assert len(history) == 0


@pytest.mark.parametrize("failing", [(), ("system",), ("script", "second", "pass", "plugin")])
def test_dispose_cleans_every_owner_and_the_gpu_last(gl, failing):
    log, errors = [], {name: OSError(name) for name in failing}

    def owner(name):
        return Noting(log, name, errors.get(name))

    class Witness(Plugin):
        def dispose(self):
            log.append((engine.disposed, device.counts["textures"].live > 0))

    engine = Engine(MemoryAssets(ART), plugins=[Witness(), owner("plugin")])
    cleanups = iter([owner("first").dispose, owner("second").dispose])
    engine.add_component(ComponentType("t.square", Square, lambda *_: next(cleanups)))
    entity = box(engine.add_layer("main"), 0, 0, 4, 4)
    entity.add_script(owner("script"))
    entity.create_many(2, Square())
    engine.add_system(owner("system"))
    engine.add_pass(owner("pass"))
    engine.resize((8, 8))
    engine.frame()
    device, raised = engine.renderer.device, None
    try:
        engine.dispose()
    except Exception as error:
        raised = error
    engine.dispose()
    assert log == ["script", "system", "first", "second", "pass", "plugin", (True, True)]
    assert all((count.live, count.bytes) == (0, 0) for count in device.counts.values())
    if len(failing) > 1:
        assert isinstance(raised, ExceptionGroup)
        assert [str(each).rpartition(" ")[2] for each in raised.exceptions] == list(failing)
    else:
        assert raised is errors.get("system")


def test_what_was_lent_stays_the_callers(engine, layer, open_engine):
    entity, query = box(layer, 1, 2, 4, 4), engine.query()
    engine.frame()
    engine.dispose()
    for use in (engine.frame, engine.create, engine.add_world, layer.create, query.destroy):
        with pytest.raises(EngineError):
            use()
    with pytest.raises(StaleEntityError):
        entity.move(1, 1)
    with Engine(engine.assets, engine.world) as again:
        assert area_of(again.capture(), WHITE) == (1, 2, 4, 4)


def test_the_frame_after_a_lost_context_is_right(qapp):
    engine = Engine(MemoryAssets(ART), World(Scene(Stage((40, 30)), layers=(LayerData("main"),))))
    layer = engine.layer("main")
    box(layer, 0, 0, 4, 4, RED)
    box(engine.add_layer("hud"), 20, 0, 20, 15, image="view:map")
    engine.add_target("map", View(engine.world, (20, 15), only_layers=frozenset({"main"})))
    engine.add_view(View(engine.world, viewport=(0.5, 0.5, 0.5, 0.5)))
    with offscreen_context():
        before = engine.capture()
    engine.context_lost()
    with offscreen_context():
        after = engine.capture()
        engine.dispose()
    assert np.array_equal(before, after)
    assert at(after, 0, 0) == at(after, 20, 0) == at(after, 20, 15) == RED


@pytest.mark.parametrize("where", ["system", "pipe", "pass"])
def test_an_error_in_a_frame_leaks_nothing_and_the_next_frame_works(engine, layer, where):
    failing = set()

    def check(place):
        if place in failing:
            raise RuntimeError(place)

    class Fragile(RenderPass):
        def draw(self, context):
            context.canvas.encoder.borrow((16, 16))
            check("pass")

    def pipe(square, resources):
        check("pipe")
        return square_pipe(square, resources)

    def live():
        gc.collect()
        engine.renderer.device.collect()
        return {kind: count.live for kind, count in engine.renderer.device.counts.items()}

    engine.add_component(ComponentType("t.square", Square, pipe=pipe))
    engine.add_system(lambda frame: check("system"))
    engine.add_pass(Fragile())
    entity, counts = layer.create(Square(1)), []
    for side in range(2, 6):
        entity.set(Square(side))
        failing.add(where)
        with pytest.raises(RuntimeError, match=where):
            engine.step()
        failing.clear()
        engine.step()
        assert area_of(engine.capture(), WHITE) == (0, 0, side, side)
        counts.append(live())
    assert counts[1] == counts[-1]


def test_plain_scene_data_loads_neither_opengl_nor_the_engine():
    code = "import render.scene, sys; print({'OpenGL', 'render.ecs'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
