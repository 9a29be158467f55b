extends Node2D
## Draws `source`, or else the whole world, through shaders, and shows the result in its place.
## A child with `start` metadata is a list of passes, which serves from that moment on.

enum Space { GROUP, LAYER, DEFOCUS, WORLD, SCREEN }

const Pass := preload("pass.gd")
const Target := preload("target.gd")
const View := preload("view.gd")

@export var space := Space.LAYER
@export var source: Node2D
@export var end := 0.0
@export var loop := -1.0
@export var padding := 0.0
## The y of each line of water.
@export var mirrors := PackedFloat32Array()
## The x, y and radius of each source of light shafts.
@export var rays := PackedVector3Array()
## What multiplies is drawn on white, since it would leave no trace on a clear texture.
@export var on_white := false
@export_group("Group")
@export var bounds := Rect2()
@export var clipped := false
@export var clip := Rect2()
@export var mask: Node2D

## Of the camera's blur. A DEFOCUS goes by it as others go by the time.
var radius := 0.0
## The layer whose space it works in.
var layer: Node2D

var _input := Target.new(self)
var _mask: Target
var _passes: Array[Pass] = []
var _result: Target
var _to_world := Transform2D.IDENTITY
## Where a group's source was, in its layer, when it had its `bounds`.
var _home := Transform2D.IDENTITY
## The size of a real pixel in a group's space.
var _pixel := Vector2.ONE


func _ready() -> void:
	if layer == null:
		layer = View.layer_of(source)
	if space == Space.GROUP:
		_home = layer.global_transform.affine_inverse() * source.global_transform
	if mask:
		_mask = Target.new(self)
		(material as ShaderMaterial).set_shader_parameter(&"mask", _mask.get_texture())


func _draw() -> void:
	if _result == null:
		return
	var from_space := global_transform.affine_inverse() * _to_world
	var area := _result.area
	var corners := _corners(area)
	if clipped:
		var cut := _to_world.affine_inverse() * source.global_transform * _corners(clip)
		# An edge through the centres of pixels falls to the other side than a sprite's.
		cut = Transform2D(0.0, -2.0 * View.NUDGE * _pixel) * cut
		var both := Geometry2D.intersect_polygons(corners, cut)
		if both.is_empty() or not clip.has_area():
			return
		corners = both[0]
	var uvs := Transform2D(0.0, area.size, 0.0, area.position).affine_inverse() * corners
	draw_colored_polygon(from_space * corners, Color.WHITE, uvs, _result.get_texture())


## The part of its space that it reads, to show `frame`. A group draws all over that too.
func area_for(frame: Rect2) -> Rect2:
	var area := frame.grow(padding * (radius + 1.0))
	for line in mirrors:
		area = area.expand(Vector2(area.position.x, minf(2.0 * line - area.end.y, area.position.y)))
		if space == Space.GROUP:
			area.end.y = maxf(2.0 * line - area.position.y, area.end.y)
	for ray in rays:
		if area.grow(ray.z).has_point(Vector2(ray.x, ray.y)):
			var reach := ray.z if space == Space.GROUP else 0.0
			area = area.merge(Rect2(ray.x, ray.y, 0.0, 0.0).grow(reach))
	for step in _passes:
		for place: Vector2 in step.followed(_to_world).values():
			area = area.expand(place.clamp(frame.position - frame.size, frame.end + frame.size))
	return area


func draw_passes(view: View) -> void:
	_result = null
	queue_redraw()
	if space != Space.WORLD and space != Space.SCREEN and not is_instance_valid(source):
		return
	if space == Space.DEFOCUS and radius <= 0.0:
		_input.give_back()
		_choose_passes(-INF)
	elif is_visible_in_tree() and (source == null or source.is_visible_in_tree()):
		_choose_passes(radius if space == Space.DEFOCUS else View.folded(view.time, end, loop))
		_run(view)


func _choose_passes(moment: float) -> void:
	_passes.clear()
	var lists := get_children().filter(func(child: Node) -> bool: return child.has_meta(&"start"))
	var chosen: Node2D
	for list: Node2D in lists:
		chosen = list if list.get_meta(&"start") <= moment else chosen
	for list: Node2D in lists:
		list.visible = list == chosen
	if chosen:
		_passes.assign(chosen.get_children())
		if space == Space.DEFOCUS:
			chosen.propagate_call(&"show_moment", [radius])


func _run(view: View) -> void:
	_to_world = layer.global_transform if layer else view.from_plane
	if space == Space.SCREEN:
		_to_world = view.to_screen.affine_inverse()
	# A screen layer has a canvas of its own.
	var to_view := view.to_screen.affine_inverse() * get_canvas_transform() * _to_world
	var frame := view.frame_in(to_view)
	var corner := frame.position
	if space == Space.GROUP:
		# It is sorted by y as its source would be.
		position = source.position
		frame = bounds
		frame.position += layer.to_local(source.global_position) - _home.origin
		_pixel = Vector2.ONE / view.density_in(to_view)
		if layer.has_method(&"follow_camera") and not view.pixel_snap:
			# Its texels are the layer's own pixels, so it is resampled as in the editor.
			var fraction := view.fraction_for(layer.get(&"scroll_scale"))
			corner = (view.to_pixels * to_view).affine_inverse() * fraction
	var area := area_for(frame.merge(_drawn_now()) if space == Space.GROUP else frame)
	var density := view.density_in(to_view)
	_capture(view)
	_input.cover(area, density, corner, _to_world)
	if on_white:
		_input.whiten()
	var earlier: Array[Target] = [_input]
	_result = _input
	for step in _passes:
		if space == Space.SCREEN and step == _passes[-1]:
			# Straight onto the screen, which saves a copy.
			step.shade(frame, frame, _to_world, earlier)
			_result = null
			return
		if step.target == null:
			step.target = Target.new(step)
		_result = step.target
		_result.use_hdr_2d = _input.use_hdr_2d
		var own := area if step.margin < 0.0 else frame.grow(step.margin)
		var anchor := own.position if step.margin >= 0.0 else corner if step.sharp else Vector2.ZERO
		_result.cover(
			own, step.texels * (density if step.sharp else Vector2.ONE), anchor, _to_world
		)
		_result.take(step)
		step.shade(_result.area, frame, _to_world, earlier)
		earlier.insert(earlier.size() - 1, _result)
	if is_instance_valid(mask):
		_mask.cover(_result.area, density, corner, _to_world)
		_mask.take(mask)


## The box around a group, whose parts may have moved, turned or grown.
func _drawn_now() -> Rect2:
	var within := _to_world.affine_inverse()
	var box := Rect2(within * source.global_position, Vector2.ZERO)
	if _home.determinant():
		box = within * source.global_transform * _home.affine_inverse() * bounds
	for sprite: Sprite2D in (
		source.find_children("*", "Sprite2D", true, false)
		+ [source].filter(func(node: Node) -> bool: return node is Sprite2D)
	):
		if sprite.get_script() != Pass:
			box = box.merge(within * sprite.global_transform * sprite.get_rect())
	for mesh: Polygon2D in source.find_children("*", "Polygon2D", true, false):
		for corner in within * mesh.global_transform * mesh.polygon:
			box = box.expand(corner)
	return box


func _capture(view: View) -> void:
	var lit := source == null or space == Space.DEFOCUS
	if lit:
		_input.share_lights(view, View.CAPTURED if source else View.CAPTURED - 1)
	_input.use_hdr_2d = lit and view.past_white and Target.has_floats()
	if source:
		_input.take(source, view.ambient if lit else Color.WHITE)


static func _corners(rect: Rect2) -> PackedVector2Array:
	var across := Vector2(rect.size.x, 0.0)
	return [rect.position, rect.position + across, rect.end, rect.end - across]
