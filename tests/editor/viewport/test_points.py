import numpy as np
import pytest

from app.actions import add_content
from app.documents import DocumentFiles
from editor.edits import entities
from render.scene import (
    Animation,
    Gradient,
    Key,
    Marker,
    Mesh,
    Occluder,
    PathStep,
    Shape,
    Stop,
    Track,
)
from tests.editor.fixtures import saved
from tests.editor.hand import ALT, SHIFT

CORNERS = ((-30, -20), (30, -20), (0, 30))


@pytest.fixture
def edit(hand, document):
    """edit(components) adds an entity under the Points tool, and gives where its points show."""
    hand.viewport.options.snap_objects = False

    def edit(components, **fields):
        entity = entities.add(document, components, position=(160, 70), **fields)
        hand.key("P")
        hand.settle()
        return lambda x, y: hand.at(entity, x, y)

    return edit


@pytest.mark.parametrize(
    ("name", "component"),
    [
        ("shape", Shape("polygon", points=CORNERS)),
        ("marker", Marker("polygon", points=CORNERS)),
        ("occluder", Occluder(points=CORNERS)),
    ],
)
def test_points_are_moved_added_and_deleted(edit, hand, document, name, component):
    at = edit({name: component}, rotation=90)
    before, steps = saved(document), document.history.position
    hand.drag(at(0, 30), at(4, 36))
    hand.drag(at(0, -20), at(0, -40))
    hand.double_click(at(-30, -20))
    hand.click(at(-40, 0), SHIFT)
    assert document.get(document.target, f"{name}.points") == (
        (0, -40),
        (30, -20),
        (4, 36),
        (-40, 0),
    )
    assert document.history.position == steps + 4
    document.history.jump(steps)
    assert saved(document) == before


def test_a_triangle_keeps_its_corners(edit, hand, document):
    at = edit({"shape": Shape("polygon", points=CORNERS)})
    hand.double_click(at(0, 30))
    assert document.get(document.target, "shape.points") == CORNERS


def test_a_side_bends_through_the_pointer_and_its_controls_move(edit, hand, document):
    at = edit({"shape": Shape("polygon", points=CORNERS)})
    hand.drag(at(0, -20), at(0, -50), ALT)
    start, curve, _ = document.get(document.target, "shape.path")
    middle = np.array([1, 3, 3, 1]) / 8 @ [start.to, *curve.controls, curve.to]
    assert middle == pytest.approx((0, -50))
    hand.drag(at(*curve.controls[0]), at(-20, -45))
    assert document.get(document.target, "shape.path.1.controls.0") == (-20, -45)


def test_splitting_a_curve_keeps_its_shape(edit, hand, document):
    at = edit({"shape": Shape("path", path=(PathStep((-40, 0)), PathStep((40, 0), ((0, -40),))))})
    hand.drag(at(0, -20), at(0, -20))
    assert document.get(document.target, "shape.path")[1:] == (
        PathStep((0, -20), ((-20, -20),)),
        PathStep((40, 0), ((20, -20),)),
    )


def test_an_added_mesh_spans_its_image_and_bends(hand, document, art, monkeypatch):
    monkeypatch.setattr(DocumentFiles, "choose", lambda *_: [art / "disc.png"])
    hand.viewport.options.snap_objects = False
    hand.editor.trigger("add.mesh")
    hand.settle()
    (entity,) = document.selection.ids
    hand.drag(hand.at(entity, 16, 16), hand.at(entity, 25, 30))
    mesh = document.get(document.target, "mesh")
    assert (mesh.image, mesh.vertices[0], mesh.uvs[0]) == ("disc.png", (-16, -16), (0, 0))
    assert (mesh.vertices[-1], mesh.uvs[-1]) == ((25, 30), (1, 1))


def test_converting_to_points_keeps_the_picture(edit, hand, document):
    for kind in ("rect", "roundedRect", "ellipse", "arc"):
        # With a gradient both are rasters; a plain ellipse has the shader's own smoothing.
        edit({"shape": Shape(kind, (60, 40), Gradient((Stop(0, "#ffffff"),)), anchor=(0.25, 1))})
        target = document.target
        hand.hide_overlays()
        before = hand.picture()
        document.select_target(target)
        hand.viewport.tool.convert()
        assert hand.viewport.tool.handles()
        document.select()
        assert np.abs(hand.picture() - before).max() <= 8, kind
        document.history.jump(0)


def test_markers_are_drawn_by_click_drag_and_corners(hand, document):
    hand.viewport.options.snap_objects = False
    at = hand.viewport.layer_matrix("actors").point
    hand.key("M")
    hand.click(at(20, 20))
    assert document.get(document.target, "marker") == Marker()
    hand.drag(at(90, 60), at(50, 30))
    assert document.get(document.target, "position") == (50, 30)
    assert document.get(document.target, "marker") == Marker("rect", size=(40, 30), anchor=(0, 0))
    for corner in ((100, 20), (130, 20), (130, 60)):
        hand.click(at(*corner), SHIFT)
    assert document.get(document.target, "marker.points") == ((0, 0), (30, 0), (30, 40))
    assert len(document.history) == 5


def test_each_added_kind_shows_at_once(hand, document):
    before = saved(document)
    for action in (each for each in add_content.ACTIONS if not each.title.endswith("…")):
        hand.editor.trigger(action.id)
        document.select()
        picture = hand.picture()
        assert not hand.editor.viewport.pictures.problems()
        document.history.undo()
        assert (picture != hand.picture()).any(axis=2).sum() > 20, action.id
        assert saved(document) == before


def test_tracks_follow_points_that_are_added_and_deleted(edit, hand, document):
    tracks = tuple(Track(f"shape.points.{n}", (Key(0, at),)) for n, at in enumerate(CORNERS))
    at = edit({"shape": Shape("polygon", points=CORNERS), "animation": Animation(tracks=tracks)})

    def tracked():
        found = document.get(document.target, "animation").tracks
        return {int(track.field[-1]): track.keys[0].value for track in found}

    hand.drag(at(0, -20), at(0, -40))
    assert tracked() == {0: CORNERS[0], 2: CORNERS[1], 3: CORNERS[2]}
    hand.double_click(at(*CORNERS[0]))
    assert tracked() == {1: CORNERS[1], 2: CORNERS[2]}


def test_tracks_follow_the_vertices_of_a_mesh(edit, hand, document):
    square = ((-30, -20), (30, -20), (30, 20), (-30, 20))
    mesh = Mesh(square, (0, 1, 2, 0, 2, 3), uvs=((0, 0), (1, 0), (1, 1), (0, 1)))
    moves = {
        "mesh.vertices.0": "mesh.vertices.0",
        "mesh.vertices.1": None,
        "mesh.vertices.3.1": "mesh.vertices.2.1",
        "mesh.uvs.1.0": None,
        "mesh.uvs.2": "mesh.uvs.1",
        "mesh.vertices.9": "mesh.vertices.9",  # there is no such vertex
    }
    at = edit({"mesh": mesh, "animation": Animation(tracks=tuple(map(Track, moves)))})
    before = saved(document)

    def fields():
        return [track.field for track in document.get(document.target, "animation").tracks]

    hand.double_click(at(*square[1]))
    assert fields() == list(filter(None, moves.values()))
    document.history.undo()
    assert saved(document) == before
    hand.click(at(10, -8), SHIFT)
    assert document.get(document.target, "mesh").vertices[:-1] == square
    assert fields() == list(moves)
