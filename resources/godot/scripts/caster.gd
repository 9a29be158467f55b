extends RefCounted
## A LightOccluder2D as shadow masks draw it. Without `rule` metadata, it goes by its cull mode.

const ENDLESS := 1e9
## A source this near to an edge is outside.
const HAIR := Vector2(0.0031, 0.0017)
## So many edges share a box.
const RUN := 32

var node: LightOccluder2D
## In the world. Its mask is 0 while it casts nothing.
var box := Rect2()
var mask := 0
var height := ENDLESS
## A picture of what the outlines of its occluder enclose, if that takes none of their shadow.
var face: Texture2D
## The same for all outlines of one occluder.
var family: Variant

var _state := []
var _rule := ""
var _corners := PackedVector2Array()
var _closed := true
var _placed := Transform2D.IDENTITY
var _own_box := Rect2()
var _from_face := Transform2D.IDENTITY
var _runs: Array[Rect2] = []
var _mesh: ArrayMesh


func _init(occluder: LightOccluder2D) -> void:
	node = occluder


## Returns whether it has changed.
func refresh() -> bool:
	var shape := node.occluder
	var state := []
	if shape and node.is_visible_in_tree():
		state = [node.global_transform, node.occluder_light_mask, node.get_meta(&"height", ENDLESS)]
		state += [shape.polygon, shape.closed, shape.cull_mode]
	if state == _state:
		return false
	_state = state
	mask = 0
	if not state or shape.polygon.size() < 2 or not node.global_transform.determinant():
		return true
	if shape.polygon != _corners or _closed != (shape.closed and _corners.size() > 2):
		_read(shape)
	_placed = state[0]
	mask = state[1]
	height = state[2]
	box = _placed * _own_box
	family = [node.get_meta(&"family"), _placed] if node.has_meta(&"family") else node
	return true


func encloses(eye: Vector2, side: float) -> bool:
	var place := _placed.affine_inverse() * eye + HAIR * side
	return _closed and _own_box.has_point(place) and Geometry2D.is_point_in_polygon(place, _corners)


## As glsl/shadows.glsl takes it, for a source inside its family or outside.
func way_for(inside: bool) -> float:
	var culling := node.occluder.cull_mode
	if not _rule and culling != OccluderPolygon2D.CULL_DISABLED:
		return 1.0 if culling == OccluderPolygon2D.CULL_COUNTER_CLOCKWISE else -1.0
	var entering := _rule == "traced" if inside else _rule in ["wall", ""]
	# Godot's test takes y to point up.
	var backwards := not _rule and Geometry2D.is_polygon_clockwise(_corners)
	return signf(_placed.determinant()) * (-1.0 if entering != backwards else 1.0) * float(_closed)


## The distance to the nearest edge that casts a shadow, up to `most`.
func clearance(eye: Vector2, way: float, most: float) -> float:
	var near := _placed.affine_inverse() * Rect2(eye, Vector2.ZERO).grow(most)
	for run in _runs.size():
		if not _runs[run].intersects(near, true):
			continue
		for index in range(run * RUN, mini(run * RUN + RUN, _edge_count())):
			var start := _placed * _corners[index]
			var end := _placed * _corners[(index + 1) % _corners.size()]
			if way == 0.0 or way * (start - eye).cross(end - start) > 1e-4:
				var nearest := Geometry2D.get_closest_point_to_segment(eye, start, end)
				most = minf(most, eye.distance_to(nearest))
	return most


## The arguments of `draw_mesh`. The mesh is in the face's UVs.
func drawing(way: float) -> Array:
	if _mesh == null:
		_mesh = _strips(_from_face.affine_inverse() * _corners)
	return [_mesh, face, _placed * _from_face, Color(way, height, float(face != null))]


func _edge_count() -> int:
	return _corners.size() - int(not _closed)


func _read(shape: OccluderPolygon2D) -> void:
	_corners = shape.polygon
	_closed = shape.closed and _corners.size() > 2
	_rule = node.get_meta(&"rule", "")
	face = node.get_meta(&"face") if node.has_meta(&"face") else null
	var area: Rect2 = node.get_meta(&"face_area", Rect2(0.0, 0.0, 1.0, 1.0))
	_from_face = Transform2D(0.0, area.size, 0.0, area.position)
	_mesh = null
	_runs.clear()
	_own_box = Rect2(_corners[0], Vector2.ZERO)
	for index in _edge_count():
		if index % RUN == 0:
			_runs.append(Rect2(_corners[index], Vector2.ZERO))
		_runs[-1] = _runs[-1].expand(_corners[(index + 1) % _corners.size()])
		_own_box = _own_box.merge(_runs[-1])


## Six corners for each edge. All stand at its start, and have its end as their UV.
func _strips(corners: PackedVector2Array) -> ArrayMesh:
	var starts := PackedVector2Array()
	var ends := PackedVector2Array()
	var indices := PackedInt32Array()
	for index in _edge_count():
		for corner: int in [0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5]:
			indices.append(6 * index + corner)
		for corner in 6:
			starts.append(corners[index])
			ends.append(corners[(index + 1) % corners.size()])
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = starts
	arrays[Mesh.ARRAY_TEX_UV] = ends
	arrays[Mesh.ARRAY_INDEX] = indices
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh
