import pytest

from history import Command, History, Reversible


class Set(Command):
    def __init__(self, state, name, value):
        self.state, self.key, self.value = state, name, value

    def swap(self):
        self.state[self.key], self.value = self.value, self.state[self.key]

    def is_noop(self):
        return self.state[self.key] == self.value


@pytest.fixture
def state():
    return {"x": 0, "y": 0}


@pytest.fixture
def history():
    return History()


def test_undo_redo_and_jump(history, state):
    for value in (1, 2, 3):
        history.run(Set(state, "x", value), f"to {value}")
    history.undo()
    assert (state["x"], history.undo_labels, history.redo_labels) == (2, ["to 1", "to 2"], ["to 3"])
    history.jump(0)
    assert state["x"] == 0 and not history.can_undo
    history.jump(3)
    assert state["x"] == 3 and not history.can_redo
    with pytest.raises(IndexError):
        history.jump(4)


def test_a_new_step_drops_what_was_undone_but_a_void_one_does_not(history, state):
    history.run(Set(state, "x", 1))
    history.undo()
    history.run(Set(state, "x", 0))
    assert history.can_redo
    history.run(Set(state, "y", 1))
    assert not history.can_redo


def test_an_inner_transaction_rolls_back_alone(history, state):
    with history.transaction("outer"):
        history.run(Set(state, "x", 1))
        with pytest.raises(KeyError), history.transaction("inner"):
            history.run(Set(state, "x", 2))
            history.run(Set(state, "y", 2))
            history.run(Set(state, "missing", 2))
    assert state == {"x": 1, "y": 0}
    assert history.undo_labels == ["outer"]


def test_a_gesture_is_one_step_that_holds_one_command_for_each_key(history, state):
    gesture = history.begin()
    for value in range(1, 100):
        history.run(Set(state, "x", value), "Drag")
        history.run(Set(state, "y", -value), "Other")
    assert not history.is_clean
    gesture.commit()
    assert history.undo_labels == ["Drag"] and len(list(history.commands())) == 2
    history.undo()
    assert state == {"x": 0, "y": 0}
    history.redo()
    assert state == {"x": 99, "y": -99}


def test_a_gesture_that_cancels_out_vanishes(history, state):
    gesture = history.begin("Drag")
    history.run(Set(state, "x", 5))
    history.run(Set(state, "x", 0))
    gesture.commit()
    assert len(history) == 0 and history.is_clean


def test_undo_in_a_gesture_only_cancels_it(history, state):
    history.run(Set(state, "y", 1), "first")
    gesture = history.begin("Drag")
    history.run(Set(state, "x", 5))
    history.undo()
    gesture.commit()
    assert not gesture.open and state == {"x": 0, "y": 1} and history.undo_labels == ["first"]


def test_merging_stops_at_a_seal_and_at_the_clean_mark(history, state):
    for value in (1, 2):
        history.run(Set(state, "x", value), "Nudge", merge="nudge")
    history.mark_clean()
    history.run(Set(state, "x", 3), "Nudge", merge="nudge")
    assert len(history) == 2 and not history.is_clean
    history.run(Set(state, "x", 2), "Nudge", merge="nudge")
    assert len(history) == 1 and history.is_clean
    history.run(Set(state, "x", 3), "Nudge", merge="nudge")
    history.seal()
    history.run(Set(state, "x", 4), "Nudge", merge="nudge")
    assert len(history) == 3


def test_the_clean_mark_is_lost_with_its_step(state):
    history = History(capacity=2)
    for value in (1, 2, 3):
        history.run(Set(state, "x", value))
    history.jump(0)
    assert state["x"] == 1 and not history.is_clean
    history.jump(2)
    history.mark_clean()
    history.undo()
    history.run(Set(state, "y", 1))
    assert history.position == 2 and not history.is_clean


def test_a_failing_undo_leaves_the_step_whole(history, state):
    with history.transaction("both"):
        history.run(Reversible(lambda: None, lambda: 1 / 0))
        history.run(Set(state, "x", 1))
    with pytest.raises(ZeroDivisionError):
        history.undo()
    assert state["x"] == 1 and history.undo_labels == ["both"]


def test_one_notice_for_a_transaction(history, state):
    seen = []
    stop = history.subscribe(lambda: seen.append(dict(state)))
    with history.transaction("both"):
        history.run(Set(state, "x", 1))
        history.run(Set(state, "y", 2))
    stop()
    history.undo()
    assert seen == [{"x": 1, "y": 2}]
