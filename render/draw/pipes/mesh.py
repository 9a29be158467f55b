"""Meshes."""

import numpy as np

from render.art.drawable import Drawable, Triangles
from render.art.normal_maps import normal_twins
from render.art.resources import Resources
from render.art.rims import rim_of
from render.draw.pipes.fixed import StaticDrawable
from render.scene import Mesh, premultiplied


def mesh_pipe(mesh: Mesh, resources: Resources) -> Drawable | None:
    if not mesh.vertices:
        return None
    picture = resources.picture(mesh.image) if mesh.image else resources.white
    positions = np.array(mesh.vertices, float)
    if mesh.uvs:
        uvs = np.array(mesh.uvs, float)
    else:
        uvs = (positions - positions.min(axis=0)) / np.maximum(np.ptp(positions, axis=0), 1e-9)
    colors = np.array([*map(premultiplied, mesh.colors)]) if mesh.colors else np.ones((len(uvs), 4))
    order = np.array(mesh.indices) if mesh.indices else slice(None)
    corners = positions[order]
    triangles = Triangles(picture, corners, uvs[order], colors[order], rim=rim_of(corners))
    drawable = StaticDrawable(triangles)
    drawable.normals, drawable.error = normal_twins(
        resources, mesh.normal_map, mesh.relief, outlined=bool(mesh.image)
    )
    return drawable
