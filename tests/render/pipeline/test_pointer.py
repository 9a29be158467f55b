import pytest

from render import Script, View
from render.scene import Camera, Mask
from tests.render.pipeline.stagecraft import box


@pytest.fixture
def log():
    return []


@pytest.fixture
def hit(engine):
    def hit(x, y):
        engine.pointer.move(x, y)
        engine.frame()
        return engine.pointer.hovered

    return hit


def note(log, entity, *kinds, capture=False):
    for kind in kinds:
        label = f"{kind}{' capture' * capture} {getattr(entity, 'name', 'root')}"
        entity.on(kind, lambda event, label=label: log.append(label), capture)


def click(engine, down, up=None):
    engine.pointer.down(*down)
    engine.pointer.up(*up or down)
    engine.frame()


def test_discrete_events_come_in_order_with_only_the_latest_move(engine, log):
    pointer = engine.pointer
    for kind in ("move", "down", "up", "wheel"):
        pointer.on(kind, lambda event: log.append((event.kind, event.position[0])))
    pointer.move(1, 0)
    pointer.down(2, 0)
    pointer.move(3, 0)
    pointer.wheel(4, 0, (0, 1))
    pointer.move(5, 0)
    pointer.up(6, 0)
    assert log == []
    engine.frame()
    assert log == [("down", 2), ("wheel", 4), ("move", 5), ("up", 6)]


def test_the_pointer_is_flushed_before_systems(engine, log):
    engine.add_system(lambda frame: log.append((engine.pointer.point, engine.pointer.buttons)))
    engine.camera.position = 120, 15
    engine.pointer.down(3, 4, "right")
    engine.frame()
    assert log == [((103, 4), {"right"})]


def test_a_hit_is_a_visible_pixel_with_flips(layer, hit):
    back, front = box(layer, 0, 0, 40, 30), box(layer, 10, 0, 10, 10, image="left half")
    assert (hit(14, 5), hit(15, 5)) == (front, back)
    front.position, front.scale = (20, 0), (-1, 1)
    assert (hit(14, 5), hit(15, 5)) == (back, front)
    front.visible = False
    assert hit(15, 5) is back


def test_a_hit_honours_masks(layer, hit):
    box(layer, 0, 0, 10, 10, id="mask")
    masked = box(layer, 0, 0, 40, 30)
    masked.set(Mask("mask"))
    assert (hit(9, 9), hit(10, 9)) == (masked, None)


def test_a_hit_honours_parallax(engine, hit, log):
    far = box(engine.add_layer("far", parallax=(0.5, 1)), 20, 0, 4, 4)
    far.on("move", lambda event: log.append((event.point, event.local)))
    engine.camera.position = 40, 15
    assert (hit(1, 1), hit(21, 1), hit(11, 1)) == (None, None, far)
    assert log == [((21, 1), (1, 1))]


def test_what_is_not_hittable_lets_the_pointer_through(engine, layer, hit):
    back, group = box(layer, 0, 0, 9, 9), layer.create()
    middle, front = box(group, 0, 0, 9, 9), box(engine.add_layer("fog"), 0, 0, 9, 9)
    assert hit(1, 1) is front
    front.layer.hittable = False
    assert hit(1, 1) is middle
    group.hittable = False
    assert hit(1, 1) is back


def test_the_topmost_view_takes_the_pointer(engine, layer, hit):
    near, away = box(layer, 0, 0, 40, 30), box(layer, 500, 500, 4, 4)
    inset = View(engine.world, camera=Camera((500, 500)), viewport=(0.5, 0, 0.5, 1), fitted=False)
    engine.add_view(inset)
    assert (hit(19, 16), hit(31, 16), hit(25, 16)) == (near, away, None)
    inset.order = -1
    assert hit(31, 16) is near
    inset.order, inset.interactive = 1, False
    assert hit(31, 16) is near


@pytest.fixture
def family(layer):
    parent = layer.create(name="parent")
    return parent, box(parent, 0, 0, 9, 9, name="a"), box(parent, 10, 0, 9, 9, name="b")


def test_events_capture_down_and_bubble_up(engine, family, log):
    for listener in (engine.pointer, *family):
        note(log, listener, "down")
        note(log, listener, "down", capture=True)
    family[0].on("down", lambda event: log.append((event.target.name, event.current.name)))
    click(engine, (1, 1))
    assert log == [
        "down capture root", "down capture parent", "down capture a",
        "down a", "down parent", ("a", "parent"), "down root",
    ]  # fmt: skip


@pytest.mark.parametrize(("capture", "heard"), [(True, []), (False, ["down a", "down parent"])])
def test_propagation_can_be_stopped(engine, family, log, capture, heard):
    family[0].on("down", lambda event: event.stop_propagation(), capture)
    for listener in (engine.pointer, *family):
        note(log, listener, "down")
    click(engine, (1, 1))
    assert log == heard


def test_enter_and_leave_do_not_bubble(engine, family, hit, log):
    for entity in family:
        note(log, entity, "enter", "leave")
    for x in (1, 2, 11):
        hit(x, 1)
    engine.pointer.leave()
    engine.frame()
    assert log == ["enter parent", "enter a", "leave a", "enter b", "leave b", "leave parent"]
    assert engine.pointer.position is None


def test_what_moves_under_a_resting_pointer_is_entered(engine, family, hit, log):
    note(log, family[1], "enter", "move")
    hit(1, 21)
    family[1].move(0, 20)
    engine.frame()
    assert log == ["enter a"]


def test_a_click_goes_to_what_down_and_up_share(engine, family, log):
    for entity in family:
        note(log, entity, "click")
    click(engine, (1, 1))
    click(engine, (1, 1), (11, 1))
    click(engine, (1, 1), (30, 20))
    engine.pointer.down(1, 1, "left")
    engine.pointer.up(1, 1, "right")
    engine.pointer.cancel()
    engine.pointer.up(1, 1, "left")
    engine.frame()
    assert log == ["click a", "click parent", "click parent"]


def test_a_captured_pointer_reports_from_anywhere_until_it_goes_up(engine, family, hit, log):
    _, a, b = family
    a.on("down", lambda event: engine.pointer.capture(a))
    for entity in (a, b):
        note(log, entity, "move", "up")
    engine.pointer.down(1, 1)
    hit(11, 1)
    hit(-50, 99)
    engine.pointer.up(11, 1)
    hit(11, 1)
    assert log == ["move a", "move a", "up a", "move b"]


def test_an_entity_destroyed_by_a_handler_hears_no_more(engine, family, log):
    parent, a, _ = family

    class Pickup(Script):
        def on_down(self, event):
            log.append("picked")
            self.entity.destroy()

    a.add_script(Pickup())
    engine.frame()
    note(log, a, "down", "up", "leave")
    note(log, parent, "down")
    click(engine, (1, 1))
    assert log == ["picked", "down parent"]


def test_an_entity_that_shrinks_to_nothing_still_hears_where_the_pointer_is(engine, layer, log):
    thing = box(layer, 0, 0, 10, 10)
    thing.on("down", lambda event: setattr(thing, "scale", (0, 0)))
    thing.on("down", lambda event: log.append(event.local))
    click(engine, (3, 4))
    assert log == [(3, 4)]
