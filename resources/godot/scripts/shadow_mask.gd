extends Node2D
## Draws the shadows of one light or glow. It chooses their casters again only after a change.

const Caster := preload("caster.gd")
const View := preload("view.gd")
## A `shadow_filter_smooth` of this much is a source as large as the light's radius.
const SMOOTHING := 50.0
## A sun's `shadow_filter_smooth` is the radius of a source this far away.
const SUN_DISTANCE := 400.0
const LONGEST := 8192.0

## The arguments of each `draw_mesh`, and the values of the shader's uniforms.
var drawings: Array[Array] = []
var values := {}
## The part of the world that it covers, and where that lies among the masks.
var area := Rect2()
var tile := Rect2()

var _state := []
var _watched := Rect2()


func _init(shader: Shader) -> void:
	material = ShaderMaterial.new()
	material.shader = shader
	texture_filter = TEXTURE_FILTER_LINEAR


func _draw() -> void:
	RenderingServer.canvas_item_set_clip(get_canvas_item(), true)
	for drawing in drawings:
		draw_mesh(drawing[0], drawing[1], drawing[2], drawing[3])


## A glow has as metadata what a light has as properties.
static func setting(source: Node2D, key: StringName, default: Variant = 0) -> Variant:
	return source.get(key) if key in source else source.get_meta(key, default)


## `changes` are the boxes in which casters changed. Returns whether it looks different now.
func follow(source: Node2D, casters: Array[Caster], changes: Array[Rect2]) -> bool:
	var sun := source as DirectionalLight2D
	var reach := area if sun else View.reach_of(source)
	var filtered: bool = setting(source, &"shadow_filter", 1) != Light2D.SHADOW_FILTER_NONE
	var smooth: float = setting(source, &"shadow_filter_smooth") if filtered else 0.0
	var mask: int = setting(source, &"shadow_item_cull_mask")
	var height: float = setting(source, &"height")
	var state := [source.global_transform, reach, smooth, mask, height]
	if state == _state and not changes.any(_is_watched):
		return false
	_state = state
	var eye := reach.get_center() if sun else source.global_position
	var radius := reach.size.length() / 2.0 + eye.distance_to(reach.get_center())
	var softness := 0.0 if sun else smooth / SMOOTHING * View.radius_of(source)
	var slant := Vector2.ZERO
	var spread := minf(smooth / SUN_DISTANCE, 0.5) if sun else 0.0
	_watched = reach.expand(eye).grow(softness)
	if sun:
		slant = sun.global_transform.y * maxf(1.0 - height, 1e-6) / maxf(height, 1e-4)
		_watched = _swept(reach, -slant.normalized() * LONGEST, spread)
	var near: Array[Caster] = []
	for caster in casters:
		if caster.mask & mask and caster.box.intersects(_watched, true):
			var shadow := (slant * caster.height).limit_length(LONGEST)
			if not sun or _swept(caster.box, shadow, spread).intersects(reach, true):
				near.append(caster)
	var around := [] if sun else _around(eye, near)
	drawings = []
	for caster in near:
		var way := caster.way_for(caster.family in around)
		drawings.append(caster.drawing(way))
		# A source that reached through a wall would shine on its far side.
		softness = caster.clearance(eye, way, softness) if softness else 0.0
	values = {
		&"source_disc": Vector4(eye.x, eye.y, radius, softness),
		&"source_height": height,
		&"sun_slant": Vector3(slant.x, slant.y, spread),
	}
	queue_redraw()
	return true


## Draws within `bounds`, where a point of the world is at `shift` + `factor` times that point.
func place(bounds: Rect2, shift: Vector2, factor: float, density: float) -> void:
	var disc: Vector4 = values[&"source_disc"]
	var eye := shift + factor * Vector2(disc.x, disc.y)
	for uniform: StringName in values:
		material.set_shader_parameter(uniform, values[uniform])
	material.set_shader_parameter(&"texel_density", density)
	material.set_shader_parameter(&"drawn_at", Vector3(eye.x, eye.y, factor / density))
	RenderingServer.canvas_item_set_custom_rect(get_canvas_item(), true, bounds)


func _is_watched(box: Rect2) -> bool:
	return _watched.intersects(box, true)


static func _swept(box: Rect2, way: Vector2, spread: float) -> Rect2:
	return box.merge(Rect2(box.position + way, box.size).grow(2.0 * spread * way.length()))


## The families that have the eye inside an odd number of their outlines.
static func _around(eye: Vector2, casters: Array[Caster]) -> Array:
	var sides: Array[Dictionary] = [{}, {}]
	for caster in casters:
		for side in 2 if caster.box.grow(1.0).has_point(eye) else 0:
			if caster.encloses(eye, 2.0 * side - 1.0) and not sides[side].erase(caster.family):
				sides[side][caster.family] = true
	return sides[0].keys().filter(func(family: Variant) -> bool: return family in sides[1])
