extends Node2D
## The shadows of its parent, a sun. Godot's own all have one length; these go by each
## occluder's `height` metadata. The scene's materials read them from a texture.

const Target := preload("target.gd")
const View := preload("view.gd")
const LONGEST := 8192.0

@export_range(0.0, 1.0) var strength := 1.0

var _target := Target.new(self)
var _meshes := {}


func draw_maps(view: View) -> void:
	var sun: DirectionalLight2D = get_parent()
	var world := Transform2D.IDENTITY
	_target.cover(view.area, view.density_in(world), view.area.position, world)
	_target.take(self)
	view.sun_shadows = _target.get_texture()
	(material as ShaderMaterial).set_shader_parameter(&"direction", sun.global_transform.y)
	var slant := (1.0 - sun.height) / maxf(sun.height, 0.0001)
	var from_world := global_transform.affine_inverse()
	RenderingServer.canvas_item_clear(get_canvas_item())
	RenderingServer.canvas_item_set_custom_rect(get_canvas_item(), true, from_world * view.area)
	for node in view.occluders:
		var casts := node.occluder and node.occluder_light_mask & sun.shadow_item_cull_mask
		if casts and node.is_visible_in_tree():
			var length := minf(
				node.get_meta(&"height", LONGEST / maxf(slant, 0.0001)) * slant, LONGEST
			)
			var values := Color(strength, length, node.occluder.cull_mode)
			var placed := from_world * node.global_transform
			RenderingServer.canvas_item_add_mesh(
				get_canvas_item(), _mesh(node.occluder), placed, values
			)


## A quad for each edge. Its UV is the edge's direction, twice as long at the shadow's end.
func _mesh(outline: OccluderPolygon2D) -> RID:
	if outline not in _meshes:
		var points := outline.polygon
		var tool := SurfaceTool.new()
		tool.begin(Mesh.PRIMITIVE_TRIANGLES)
		for index in points.size():
			var ends: Array[Vector2] = [points[index - 1], points[index]]
			for corner: int in [0, 1, 2, 2, 1, 3] if index or outline.closed else []:
				tool.set_uv(ends[0].direction_to(ends[1]) * (1 + (corner >> 1)))
				tool.add_vertex(Vector3(ends[corner & 1].x, ends[corner & 1].y, 0.0))
		_meshes[outline] = tool.commit()
	return _meshes[outline].get_rid()
