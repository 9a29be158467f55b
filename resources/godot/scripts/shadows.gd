extends Node
## Godot's own shadows never end, blur by an angle, and fall on the art that casts them. So the
## scene's materials take theirs from masks, which the editor's shaders draw side by side.
## Items with another material keep Godot's, and so do lights whose shadow mask has bit 1.

const Caster := preload("caster.gd")
const ShadowMask := preload("shadow_mask.gd")
const Target := preload("target.gd")
const View := preload("view.gd")
const ROWS := 256
const PAGE_STEP := 128.0

@export var shader: Shader

## Those that are drawn in this frame, by their light or glow.
var shown: Dictionary[Node2D, ShadowMask] = {}

var _masks: Dictionary[Node2D, ShadowMask] = {}
var _casters: Dictionary[Node2D, Caster] = {}
var _changes: Array[Rect2] = []
var _page := Target.new(self)
var _page_size := Vector2.ONE
var _layout := []
var _density := 1.0
var _rows := Image.create_empty(ROWS, 1, false, Image.FORMAT_RGBAF)
var _table := ImageTexture.create_from_image(_rows)


func forget(node: Node2D) -> void:
	if node in _casters:
		_changes.append(_casters[node].box)
		_casters.erase(node)
	elif node in _masks:
		_masks[node].queue_free()
		_masks.erase(node)


## `receivers` joins the light masks of all items with the scene's materials.
func draw_masks(view: View, receivers: int) -> void:
	var casters := _refreshed(view)
	var changed := false
	shown.clear()
	for source: Node2D in view.suns + view.lights + view.glows:
		var area := _shaded_by(source, view) if casters else Rect2()
		if not area.has_area() or shown.size() == ROWS - 1 - view.suns.size():
			forget(source)
			continue
		if source not in _masks:
			_masks[source] = ShadowMask.new(shader)
			_page.hold(_masks[source])
		var mask := _masks[source]
		mask.area = area
		changed = mask.follow(source, casters, _changes) or changed
		mask.visible = not mask.drawings.is_empty()
		if mask.visible:
			shown[source] = mask
		if source is Light2D:
			_replace_own_shadows(source, view, receivers)
	_changes.clear()
	var layout := [view.area, view.to_pixels, shown.keys()]
	if shown and (changed or layout != _layout):
		_draw_page(view)
	_layout = layout
	_publish(view)


## Gives a material that includes masks.gdshaderinc this frame's values.
func feed(material: ShaderMaterial, view: View, light_mask: int) -> void:
	material.set_shader_parameter(&"shadow_masks", _page.get_texture() if shown else null)
	material.set_shader_parameter(&"shadow_table", _table)
	material.set_shader_parameter(&"shadow_area", View.as_box(view.area))
	material.set_shader_parameter(&"shadow_scale", view.area.size * _density / _page_size)
	material.set_shader_parameter(&"own_light_mask", light_mask)


func _replace_own_shadows(light: Light2D, view: View, receivers: int) -> void:
	var mask := light.shadow_item_cull_mask
	if light is DirectionalLight2D or not (view.native_shadows or mask & 1):
		view.loans.lend(light, &"shadow_enabled", false)
	elif not mask & 1:
		view.loans.lend(light, &"shadow_item_cull_mask", mask & ~receivers | View.SHADED)


func _refreshed(view: View) -> Array[Caster]:
	var casters: Array[Caster] = []
	for node in view.occluders:
		if node not in _casters:
			_casters[node] = Caster.new(node)
		var caster := _casters[node]
		var earlier := caster.box
		if caster.refresh():
			_changes.append_array([earlier, caster.box])
		if caster.mask:
			casters.append(caster)
	return casters


## The part of the world for which it needs a mask.
func _shaded_by(source: Node2D, view: View) -> Rect2:
	if not source.is_visible_in_tree():
		return Rect2()
	var light := source as Light2D
	if light == null:
		# The copies of a glow share its mask.
		var repeats: bool = View.layer_of(source).get(&"repeat_size") != Vector2.ZERO
		return View.reach_of(source) if repeats else View.reach_of(source).intersection(view.area)
	var native := light.shadow_item_cull_mask & 1 and light.range_item_cull_mask < View.FIRST_BANK
	if native or not (light.enabled and light.shadow_enabled):
		return Rect2()
	return (
		view.area if light is DirectionalLight2D else View.reach_of(light).intersection(view.area)
	)


func _draw_page(view: View) -> void:
	var density := view.density_in(Transform2D.IDENTITY)
	_density = maxf(density.x, density.y)
	var size := _shelve()
	while maxf(size.x, size.y) > Target.LARGEST:
		_density /= 2.0
		size = _shelve()
	size = (size / PAGE_STEP).ceil() * PAGE_STEP
	# A new size takes a new texture, so it shrinks only by much.
	_page_size = _page_size.max(size) if _page_size.length() < 2.0 * size.length() else size
	_page.cover(Rect2(Vector2.ZERO, _page_size), Vector2.ONE, Vector2.ZERO, Transform2D.IDENTITY)
	for mask: ShadowMask in shown.values():
		mask.place(
			mask.tile, _shift(mask, view) - view.area.position * _density, _density, _density
		)


## Gives each mask its tile, in rows. Returns the size of all.
func _shelve() -> Vector2:
	var size := Vector2.ZERO
	var corner := Vector2.ZERO
	for mask: ShadowMask in shown.values():
		var sides := (mask.area.size * _density).ceil() + Vector2(3.0, 3.0)
		if corner.x + sides.x > Target.LARGEST:
			corner = Vector2(0.0, size.y)
		mask.tile = Rect2(corner, sides)
		corner.x += sides.x
		size = size.max(mask.tile.end)
	return size


## From the view's texels to the mask's.
func _shift(mask: ShadowMask, view: View) -> Vector2:
	var corner := ((mask.area.position - view.area.position) * _density).floor()
	return mask.tile.position + Vector2.ONE - corner


func _publish(view: View) -> void:
	var rows := {}
	for sun in view.suns:
		# Godot's suns heed no light mask.
		rows[sun] = Color(0.0, 0.0, 0.0, sun.range_item_cull_mask if View.layer_of(sun) else 0)
	for glow in view.glows:
		glow.material.set_shader_parameter(&"glow_shadows", 0.0)
	for source in shown:
		var shift := _shift(shown[source], view) / _page_size
		var strength: float = source.get_meta(&"shadow_strength", 1.0)
		if source is Light2D:
			rows[source] = Color(shift.x, shift.y, strength, rows.get(source, Color(0, 0, 0, 0)).a)
			continue
		var to_page := source.global_transform.translated(-view.area.position)
		to_page = to_page.scaled(Vector2.ONE * _density / _page_size).translated(shift)
		var glow := source.material as ShaderMaterial
		glow.set_shader_parameter(&"shadow_masks", _page.get_texture())
		glow.set_shader_parameter(&"glow_shadows", strength)
		glow.set_shader_parameter(&"glow_to_masks", [to_page.x, to_page.y, to_page.origin])
	var earlier := _rows.get_data()
	_rows.fill(Color(0, 0, 0, 0))
	var tag := 0
	for light: Light2D in rows:
		tag += 1
		_rows.set_pixel(tag, 0, rows[light])
		view.loans.tag(light, tag)
	if _rows.get_data() != earlier:
		_table.update(_rows)
