"""Systems, scripts, events and the keyboard, and the order in which a frame runs them."""

import textwrap

import pytest

from assets import AssetLibrary
from render import (
    KEY_DOWN,
    KEY_UP,
    Engine,
    EngineError,
    Event,
    RenderPass,
    Script,
    ScriptError,
    System,
    View,
    World,
    scene,
)
from render.scene import Animation, EntityData, Key, LayerData, Scene, Track

STEP = 1 / 60


class Logging:
    def __init__(self, log, name, then=None):
        self.log, self.name, self.then = log, name, then

    def update(self, frame):
        self.log.append(self.name)
        if then := self.then:
            self.then = None
            then()

    def late_update(self, frame):
        self.log.append(f"late {self.name}")


class LoggingSystem(Logging, System):
    pass


class LoggingScript(Logging, Script):
    def stop(self):
        self.log.append(f"stop {self.name}")


def test_systems_run_by_order_then_by_registration(engine):
    log = []
    for name, order in (("c", 1), ("a", -1), ("d", 1), ("b", None)):
        engine.add_system(lambda frame, name=name: log.append(name), order)
    engine.advance(0)
    assert log == ["a", "b", "c", "d"]


def test_the_frame_order(engine, layer):
    log = []
    layer.create().add_script(LoggingScript(log, "script"))
    engine.add_system(LoggingSystem(log, "system"))
    engine.on(KEY_DOWN, log.append)
    engine.keyboard.press("input")
    engine.advance(0)
    assert log == ["input", "system", "script", "late script", "late system"]


def test_all_in_a_frame_share_one_snapshot(engine, layer):
    seen = []

    class Watcher(Script):
        update = late_update = staticmethod(seen.append)

    engine.resize((40, 30), 2)
    front = engine.add_view(View(engine.world, order=1))

    def meddle(frame):
        seen.append(frame)
        front.order = -1

    engine.add_system(meddle)
    layer.create().add_script(Watcher())
    engine.advance(0)
    assert len(seen) == 3 and all(frame is seen[0] for frame in seen)
    assert seen[0] == (0, 0, (80, 60), (engine.view, front))
    engine.advance(STEP)
    assert seen[-1].views == (front, engine.view)


def test_state_advances_in_fixed_steps_however_time_is_cut():
    def run(times):
        with Engine() as engine:
            frames = []
            engine.add_system(lambda frame: frames.append(frame[:2]))
            for time in times:
                engine.advance(time)
            return frames

    expected = [(0, 0), *((step / 60, STEP) for step in range(1, 43))]
    assert run([0.7]) == run([n / 30 for n in range(22)]) == run([0.1, 0.1, 0.333, 0.7]) == expected


def test_time_goes_back_only_without_state(engine):
    engine.advance(1e6)
    engine.advance(1)
    deltas = []
    engine.add_system(lambda frame: deltas.append(frame.delta))
    engine.advance(1 + 2 * STEP)
    assert deltas == [0, STEP]
    with pytest.raises(EngineError, match="cannot go back"):
        engine.advance(0.5)
    with pytest.raises(EngineError, match="at most 3600 s"):
        engine.advance(1e6)


def test_a_keyframed_field_stays_its_tracks(engine, layer):
    track = Track("rotation", (Key(0, 0), Key(1, 60)))
    entity, seen = layer.create(Animation("once", (track,))), []

    def meddle(frame):
        seen.append(entity.rotation)
        entity.rotation = -1

    engine.add_system(meddle)
    engine.advance(2 * STEP)
    assert seen == pytest.approx([0, 1, 2]) and entity.rotation == pytest.approx(2)
    engine.advance(2.5 * STEP)
    assert entity.rotation == pytest.approx(2.5)


def test_enrolment_waits_for_the_next_frame(engine, layer):
    log = []
    sleeper, away = layer.create().add_script(LoggingScript(log, "woken")), engine.create()
    sleeper.enabled = False
    away.add_script(LoggingScript(log, "joined"))

    def enrol():
        engine.add_system(LoggingSystem(log, "system"), 1)
        layer.create().add_script(LoggingScript(log, "script"))
        layer.add(away)
        sleeper.enabled = True

    engine.add_system(LoggingSystem([], "", enrol))
    engine.advance(0)
    assert log == []
    engine.advance(STEP)
    assert log[:4] == ["system", "woken", "joined", "script"]


@pytest.mark.parametrize(
    ("end", "stopped"),
    [
        (lambda script: setattr(script, "enabled", False), False),
        (lambda script: script.entity.parent.remove_from_parent(), False),
        (lambda script: script.entity.remove_script(script), True),
        (lambda script: script.entity.parent.destroy(), True),
    ],
)
def test_ending_a_script_takes_effect_at_once(engine, layer, end, stopped):
    log = []
    layer.create().add_script(LoggingScript([], "", lambda: end(victim)))
    victim = layer.create().create().add_script(LoggingScript(log, "victim"))
    engine.advance(STEP)
    assert log == ["stop victim"] * stopped


@pytest.mark.parametrize("remove", [False, True])
def test_ending_a_system_takes_effect_at_once(engine, remove):
    log = []
    victim = engine.add_system(LoggingSystem(log, "victim"), 1)
    victim.dispose = lambda: log.append("disposed")
    engine.add_system(
        lambda _: engine.remove_system(victim) if remove else setattr(victim, "enabled", False)
    )
    engine.advance(STEP)
    assert log == ["disposed"] * remove


def test_a_script_belongs_to_one_entity(layer):
    first = layer.create()
    script = first.add_script(Script())
    with pytest.raises(EngineError, match="one entity"):
        layer.create().add_script(script)
    assert first.script(Script) is script and script.entity is first


def test_worlds_views_and_passes_cannot_change_inside_a_frame(engine):
    world, view = engine.add_world(), engine.add_view(View(engine.world))
    render_pass, refused = engine.add_pass(RenderPass()), []
    changes = [
        engine.add_world,
        lambda: engine.remove_world(world),
        lambda: engine.add_view(View(world)),
        lambda: engine.remove_view(view),
        lambda: engine.add_target("t", View(world)),
        lambda: engine.add_pass(RenderPass()),
        lambda: engine.remove_pass(render_pass),
        lambda: engine.advance(9),
        engine.dispose,
    ]

    def attempt():
        for change in changes:
            with pytest.raises(EngineError, match="inside a frame"):
                change()
            refused.append(change)
        engine.later(lambda: engine.remove_view(view))

    engine.add_system(LoggingSystem([], "", attempt))
    engine.advance(0)
    assert refused == changes and engine.views == (engine.view, view)
    engine.advance(STEP)
    assert engine.views == (engine.view,)


def test_events_are_synchronous_local_and_keyed_by_token(engine):
    scored, namesake, log = Event[int]("scored"), Event[int]("scored"), []
    with Engine() as other:
        other.on(scored, log.append)
        engine.on(namesake, log.append)
        engine.on(scored, lambda points: (log.append(points), skip(), engine.on(scored, print)))
        skip = engine.on(scored, lambda points: log.append("removed"))
        engine.on(scored, lambda points: log.append(-points))
        engine.emit(scored, 5)
        assert log == [5, -5]


def test_a_scripts_listeners_end_with_it(engine, layer):
    ping, log = Event[int](), []

    class Listener(Script):
        def start(self):
            self.on(ping, log.append)

    entity = layer.create()
    entity.add_script(Listener())
    engine.advance(0)
    engine.emit(ping, 1)
    entity.destroy()
    engine.emit(ping, 2)
    assert log == [1]


def test_scripts_get_the_keyboards_state_and_events(engine, layer):
    log, keys = [], engine.keyboard

    class Typist(Script):
        on_key_down = staticmethod(log.append)

        def update(self, frame):
            log.append((keys.held("a"), keys.pressed("a"), keys.released("a"), keys.axis("b", "a")))

    layer.create().add_script(Typist())
    engine.on(KEY_UP, lambda key: log.append(f"{key} up"))
    keys.press("a")
    keys.press("a")
    engine.advance(STEP)
    keys.release_all()
    engine.advance(2 * STEP)
    assert log == [
        "a", (True, True, False, 1), (True, False, False, 1), "a up", (False, False, True, 0)
    ]  # fmt: skip


@pytest.fixture
def scripted(tmp_path):
    """scripted(source) gives an engine whose entity `e` has that file as its script."""
    engines = []

    def scripted(source, allow_scripts=True):
        (tmp_path / "s.py").write_text(textwrap.dedent(source).lstrip("\n"))
        entity = EntityData("e", components={"script": scene.Script("s.py")})
        world = World(Scene(layers=(LayerData("main", entities=(entity,)),)))
        engines.append(Engine(AssetLibrary(tmp_path), world, allow_scripts=allow_scripts))
        return engines[-1]

    yield scripted
    for engine in engines:
        engine.dispose()


@pytest.mark.parametrize("allowed", [False, True])
def test_a_scenes_python_runs_only_when_allowed(scripted, tmp_path, allowed):
    source = """
        open(__file__ + ".ran", "w").close()
        class Walker:
            def update(self, frame):
                self.entity.move(60 * frame.delta, 0)
    """
    engine = scripted(source, allowed)
    assert not (tmp_path / "s.py.ran").exists()
    engine.advance(0.5)
    assert (tmp_path / "s.py.ran").exists() == allowed
    assert engine.entity("e").position == pytest.approx((30 * allowed, 0))


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("def update(self, frame):\n        1 / 0", 3, "ZeroDivisionError"),
        ("def __init__(self):\n        raise SystemExit", 3, "SystemExit"),
        ("def start(self):\n        self.entity.alpha = 7", 3, "ValueError: alpha"),
        ("def update(self):\n        pass", 2, "TypeError"),
        ("def update(self, frame:", 2, "SyntaxError"),
    ],
)
def test_a_scripts_error_has_its_file_and_line(scripted, body, line, cause):
    engine, log = scripted(f"class Broken:\n    {body}\n"), []
    engine.add_system(LoggingSystem(log, "system"))
    with pytest.raises(ScriptError, match=rf"s\.py: line {line}: {cause}") as caught:
        engine.advance(0)
    assert (caught.value.problem.entity, caught.value.problem.line) == ("e", line)
    log.clear()
    engine.advance(STEP)
    assert log == ["system", "late system"]


def test_replacing_the_script_component_replaces_the_script(scripted):
    engine = scripted("""
        class A:
            def stop(self): self.entity.name += "a"
        class B:
            def start(self): self.entity.name += "b"
    """)
    entity = engine.entity("e")
    for step, name in enumerate("AB"):
        entity.set(scene.Script("s.py", name))
        engine.advance(step * STEP)
    assert entity.name == "ab"


def test_what_leaves_the_storage_makes_room(engine):
    storage, most = engine.storage, "x" * 700_000
    storage["a"] = most
    storage["a"] = most + "y"
    with pytest.raises(EngineError, match="past 1 MiB"):
        storage["b"] = most
    del storage["a"]
    storage["b"] = most
    assert list(storage) == ["b"]
