import numpy as np

from editor.edits import entities
from editor.target import EditTarget


def test_edits_look_up_a_large_selection_once_and_follow_rows_that_move(document, monkeypatch):
    world, looked_up = document.world, []
    world.create("mid", 2000, {}, position=np.arange(4000.0).reshape(-1, 2))
    many = EditTarget.entities(world.ids[np.flatnonzero(world.alive)[-2000:]].tolist())
    look_up = type(world).rows
    monkeypatch.setattr(
        type(world), "rows", lambda self, ids: looked_up.append(len(ids)) or look_up(self, ids)
    )
    document.set(many, "position.0", 7)
    document.set(many, "alpha", 0.5)
    assert looked_up.count(2000) == 1
    entities.delete(document, ["hill", *many.ids])
    world.create("far", 5, {})
    document.history.jump(0)
    assert document.get_all(many, "position.0") == list(range(0, 4000, 2))


def test_a_selection_names_each_member_once_and_none_that_is_gone(document):
    for ids in (["hill", "hero", "hill"], ["hill", "gone", "hero"]):
        document.select(ids)
        assert document.selection.ids == ("hill", "hero")
        document.select()
