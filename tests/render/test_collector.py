import gc

from render.draw.pipes import solid
from render.scene import Shape
from tests.render.draw.pipes.staging import staged


def test_drawables_are_built_while_the_collector_waits(draw, monkeypatch):
    collecting, build = [], solid.SolidShape
    monkeypatch.setattr(
        solid, "SolidShape", lambda *made: collecting.append(gc.isenabled()) or build(*made)
    )
    draw(staged(shape=Shape("ellipse")))
    assert collecting == [False] and gc.isenabled()
