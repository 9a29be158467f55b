import numpy as np

from render.art.drawable import Triangles
from render.draw import mesh_batches
from render.scene import Mesh
from tests.render.lighting.reference import entity
from tests.render.scenes import scene


def test_a_mesh_is_prepared_once_and_forgotten_with_its_entity(open_engine):
    before = set(mesh_batches._batches)
    engine = open_engine(scene(entity("it", mesh=Mesh(vertices=((0, 0), (20, 0), (0, 20))))))
    world, seen = engine.world, set()
    for x in range(4):
        world.set_authored(world.row("it"), "position", (x, 0))
        engine.frame()
        seen |= {batch for key, batch in mesh_batches._batches.items() if key not in before}
    assert len(seen) == 1
    world.destroy(world.row("it"))
    engine.frame()
    assert set(mesh_batches._batches) <= before


def test_a_mesh_whose_points_change_in_place_gets_new_vertices():
    points = np.array([[0.0, 0], [8, 0], [0, 8]])
    part = Triangles(None, points, points / 8, np.ones((3, 4)))
    mesh_batches.mesh_batch(part)
    points[1] = 16, 2
    assert mesh_batches.mesh_batch(part).vertices["aPosition"].tolist() == points.tolist()
