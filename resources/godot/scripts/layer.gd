extends Parallax2D
## Adds the dolly, the camera's blur and repeating lights to Parallax2D.
## A node that the game puts in here is lit as the layer's own are.

const Chain := preload("chain.gd")
const View := preload("view.gd")
## For a light without one, which would only graze art that has relief.
const LIGHT_HEIGHT := 100.0
const MOST_COPIES := 64
const COPIED := {
	"PointLight2D":
	[
		&"enabled",
		&"color",
		&"energy",
		&"height",
		&"texture",
		&"texture_scale",
		&"range_item_cull_mask",
		&"shadow_enabled",
		&"shadow_filter",
		&"shadow_filter_smooth",
		&"shadow_item_cull_mask",
	],
	"LightOccluder2D": [&"occluder", &"occluder_light_mask"],
}

## The box around what one copy draws.
@export var bounds := Rect2()
@export var filters: Chain
@export var defocus: PackedScene
@export_group("For the game's nodes")
@export_flags_2d_render var light_range := 1
@export_flags_2d_render var light_shadows := 1
@export_flags_2d_render var occluder_mask := 1

## How much of it the dolly leaves.
var opacity := 1.0
## The part of it that is drawn.
var seen := Rect2()

var _blur: Chain
## The materials of its items that read what is below them.
var _blending := {}
## By each light and occluder that repeats.
var _copies: Dictionary[Node2D, Array] = {}


func _ready() -> void:
	ignore_camera_scroll = true


## Whatever the game has set by itself stays as it is.
func adopt(item: CanvasItem) -> void:
	if item is Light2D:
		if item.range_item_cull_mask == 1:
			item.range_item_cull_mask = light_range
		if item.shadow_item_cull_mask == 1:
			item.shadow_item_cull_mask = light_shadows
		if item is PointLight2D and item.height == 0.0:
			item.height = LIGHT_HEIGHT
	elif item is LightOccluder2D:
		if item.occluder_light_mask == 1:
			item.occluder_light_mask = occluder_mask
	else:
		_dress(item)
	if repeat_size and COPIED.has(item.get_class()) and item.get_meta(&"repeats", true):
		_copies.get_or_add(item, [])


func follow_camera(view: View) -> void:
	var placed := view.placing(scroll_scale, scroll_offset)
	if transform != placed:
		transform = placed
	opacity = clampf((View.NEAREST - scroll_scale.x * view.dolly) / 0.15, 0.0, 1.0)
	RenderingServer.canvas_item_set_modulate(
		get_canvas_item(), Color(modulate, modulate.a * opacity)
	)
	_focus(view.aperture * absf(scroll_scale.x - view.focus))
	seen = global_transform.affine_inverse() * view.area
	for chain: Chain in [_blur, filters]:
		seen = chain.area_for(seen) if chain else seen
	# Only the picture wraps and snaps, so bodies and lights keep their true places.
	var drawn := transform.translated_local(_repeat_across() + _snap(view))
	RenderingServer.canvas_item_set_transform(get_canvas_item(), drawn)


func copy_lights(_view: View) -> void:
	for source: Variant in _copies.keys():
		var copies: Array = _copies[source]
		var shifts: Array[Vector2] = []
		if source.is_visible_in_tree():
			shifts = _shifts_of(source)
		while copies.size() > shifts.size():
			copies.pop_back().free()
		while copies.size() < shifts.size():
			copies.append(ClassDB.instantiate(source.get_class()))
			copies[-1].set_meta(&"repeats", false)
			add_child(copies[-1], false, INTERNAL_MODE_BACK)
		var within: Transform2D = global_transform.affine_inverse() * source.global_transform
		for index in shifts.size():
			copies[index].transform = within.translated(shifts[index])
			for property: StringName in COPIED[source.get_class()]:
				copies[index].set(property, source.get(property))
			for key: StringName in source.get_meta_list():
				copies[index].set_meta(key, false if key == &"repeats" else source.get_meta(key))


func forget(item: Node2D) -> void:
	for copy: Node2D in _copies.get(item, []):
		copy.queue_free()
	_copies.erase(item)


func _dress(item: CanvasItem) -> void:
	if item.light_mask == 1:
		item.light_mask = light_mask
		if item.material == null and not item.get(&"texture") is CanvasTexture:
			item.material = material
	if item.material and item.material.get_meta(&"reads_screen", false):
		_blending[item.material] = true
	var foreign: bool = item.material == null or not item.material.get_meta(&"lit", false)
	if foreign and item.light_mask and material and material.get_meta(&"shaded", false):
		item.light_mask |= View.SHADED


func _focus(radius: float) -> void:
	if _blur == null and radius > 0.0 and defocus:
		_blur = defocus.instantiate()
		_blur.source = filters if filters else self
		_blur.layer = self
		_blur.z_index = z_index
		_blur.source.add_sibling(_blur)
		if _blur.material.get_meta(&"reads_screen", false):
			var copy := BackBufferCopy.new()
			copy.copy_mode = BackBufferCopy.COPY_MODE_VIEWPORT
			copy.show_behind_parent = true
			_blur.add_child(copy, false, INTERNAL_MODE_BACK)
	if _blur:
		_blur.radius = radius
		var later: bool = radius > 0.0 and _blur.material.get_meta(&"reads_screen", false)
		for shader: ShaderMaterial in [filters.material] if filters else _blending.keys():
			shader.set_shader_parameter(&"blends_later", later)


## The first and the last copy of `box` that reach into `seen`.
func _copies_in(box: Rect2) -> Array[Vector2]:
	var repeats := repeat_size.sign()
	var step := repeat_size.maxf(0.001)
	var first := ((seen.position - box.end) / step).ceil() * repeats
	return [first, ((seen.end - box.position) / step).floor() * repeats]


## Returns the shift that puts Godot's copies where they are seen.
func _repeat_across() -> Vector2:
	if not repeat_size:
		return Vector2.ZERO
	var ends := _copies_in(bounds)
	var count := ends[1] - ends[0]
	repeat_times = int(maxf(count.x, count.y))
	return (ends[0] + Vector2.ONE * floorf(repeat_times / 2.0)) * repeat_size


func _shifts_of(source: Node2D) -> Array[Vector2]:
	# A shadow may come from outside the view.
	var box := Rect2(to_local(source.global_position), Vector2.ZERO).grow(seen.size.x / 2.0)
	if source is PointLight2D:
		box = global_transform.affine_inverse() * View.reach_of(source)
	else:
		box = box.merge(bounds)
	var ends := _copies_in(box)
	var shifts: Array[Vector2] = []
	for row in range(ends[0].y, minf(ends[1].y + 1, ends[0].y + MOST_COPIES)):
		for column in range(ends[0].x, minf(ends[1].x + 1, ends[0].x + MOST_COPIES)):
			if (row or column) and shifts.size() < MOST_COPIES:
				shifts.append(Vector2(column, row) * repeat_size)
	return shifts


func _snap(view: View) -> Vector2:
	var to_pixels := view.to_pixels * global_transform
	if not view.pixel_snap:
		return to_pixels.affine_inverse().basis_xform(View.NUDGE)
	var whole := (to_pixels.origin + Vector2(0.501, 0.501)).floor()
	# A little off the pixels' centres, where drivers differ on which texel they take.
	return to_pixels.affine_inverse() * (whole - Vector2.ONE / 64.0)
