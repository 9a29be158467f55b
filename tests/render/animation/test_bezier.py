import msgspec
import numpy as np
import pytest
from PySide6.QtCore import QEasingCurve, QPointF
from PySide6.QtGui import QPainterPath

from assets.exporters.layers.motion import motion_of
from editor.edits.key_shapes import inserted
from render.animation.binding import BARE_ENTITY, bind
from render.animation.curves import Curves
from render.animation.easing import AS_BEZIER, EASES, bezier
from render.scene import Animation, Key, Timeline, Track

SHARES = np.linspace(0, 1, 401)
ARCH = Key(0, (0, 0), path_out=(0, -400)), Key(1, (900, 0), path_in=(-100, -500))


def curve_of(*keys, field="position"):
    return bind(Animation("once", (Track(field, keys),)), BARE_ENTITY).tracks[0][1]


def played(*keys, field="position", times=SHARES):
    return Curves([curve_of(*keys, field=field)]).at(times)


@pytest.mark.parametrize("ease", [(0.25, 0.1, 0.25, 1), (0.9, 0, 0.1, 1), (0.3, -0.6, 0.6, 1.8)])
def test_an_ease_is_the_one_that_qt_gives(ease):
    peer = QEasingCurve(QEasingCurve.BezierSpline)
    peer.addCubicBezierSegment(QPointF(*ease[:2]), QPointF(*ease[2:]), QPointF(1, 1))
    ours = played(Key(0, 0, ease), Key(1, 1), field="rotation")[:, 0]
    assert ours == pytest.approx([peer.valueForProgress(k) for k in SHARES], abs=2e-3)
    assert (ours[0], ours[-1]) == (0, 1)


@pytest.mark.parametrize("name", AS_BEZIER)
def test_a_named_ease_keeps_its_shape_as_handles(name):
    assert bezier(SHARES, np.array(AS_BEZIER[name])) == pytest.approx(EASES[name](SHARES), abs=0.01)


def test_a_bent_path_is_travelled_at_an_even_speed():
    peer = QPainterPath(QPointF(0, 0))
    peer.cubicTo(0, -400, 800, -500, 900, 0)
    fine = np.array([peer.pointAtPercent(u).toTuple() for u in np.linspace(0, 1, 4001)])
    along = np.append(0, np.hypot(*np.diff(fine, axis=0).T).cumsum())
    wanted = np.transpose([np.interp(SHARES * along[-1], along, axis) for axis in fine.T])
    assert np.abs(played(*ARCH) - wanted).max() < 0.25
    assert played(*ARCH, times=np.array([0, 1, 5])).tolist() == [[0, 0], [900, 0], [900, 0]]


def test_tracks_of_every_kind_share_one_table():
    tracks = [
        (Key(0, (5, 5), "sine"), Key(1, (7, 9))),
        ARCH,
        (Key(0, (0, 0), (0.1, 0.9, 0.2, 1)), Key(0.5, (4, 4), path_out=(9, 0)), Key(2, (0, 8))),
    ]
    together = Curves([curve_of(*keys) for keys in tracks])
    for time in (0, 0.3, 0.5, 0.9, 3):
        alone = [played(*keys, times=time)[0] for keys in tracks]
        assert together.at(time) == pytest.approx(np.array(alone))


def test_a_key_set_on_the_way_changes_neither_path_nor_pace():
    keys = [msgspec.structs.replace(ARCH[0], ease=(0.6, 0, 0.2, 1)), ARCH[1]]
    middle = Key(0.4, tuple(played(*keys, times=0.4)[0].tolist()))
    assert np.abs(played(*inserted(keys, middle)) - played(*keys)).max() < 0.5


@pytest.mark.parametrize("first", [ARCH[0], Key(0, (0, 0), (0.9, 0, 0.1, 1.4))])
def test_an_export_follows_within_a_tenth_of_a_pixel(first):
    animation = Animation("once", (Track("position", (first, ARCH[1])),))
    times, *axes = np.transpose(
        motion_of(animation, BARE_ENTITY, {"position": (0, 0)})[0].tracks["position"]
    )
    lines = np.transpose([np.interp(SHARES, times, axis) for axis in axes])
    assert np.abs(lines - played(first, ARCH[1])).max() < 0.1
    assert len(times) < 300


def test_an_ease_that_runs_back_in_time_is_refused():
    with pytest.raises(msgspec.ValidationError, match="ease"):
        msgspec.convert({"time": 0, "value": 0, "ease": [1.5, 0, 0.5, 1]}, Key)


def test_the_loop_range_lies_within_the_length():
    assert Timeline().loop_range is None
    assert Timeline(6).loop_range == (0, 6)
    assert Timeline(None, 1, 2).loop_range == (1, 2)
    assert Timeline(3, 1, 5).loop_range == (1, 3)
    assert Timeline(3, 4, 5).loop_range == (0, 3)
