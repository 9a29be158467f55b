extends Node2D
## Godot lets 15 lights fall on one item, and drops the rest. So where more are in view, the rest
## shine on white sheets in a texture, and the scene's materials add that.

const Target := preload("target.gd")
const View := preload("view.gd")
const MOST := 15
## Light masks past the 20 that the editor offers: one for each bank of lights, and one for shadows.
const FIRST_BANK := 20
const BANKS := 11
const SHADED := 1 << 31
const MAPS := 10

var _maps: Array[Target] = []
var _sheets: Array[Sprite2D] = []
## The range and shadow masks of each light that is in a bank.
var _masks := {}

@onready var _sheet: Sprite2D = $Sheet


## Gives each light its own masks back.
func restore() -> void:
	for light: Variant in _masks:
		if is_instance_valid(light):
			light.range_item_cull_mask = _masks[light][0]
			light.shadow_item_cull_mask = _masks[light][1]
	_masks.clear()


## Returns a texture for each of these light masks that needs one.
func gather(view: View, receivers: Array) -> Dictionary:
	var banks := _banks(_surplus(view, receivers))
	var textures := {}
	var used := 0
	for receiver: int in receivers:
		for index in banks.size():
			var masks: Array = _masks[banks[index][0]]
			if not masks[0] & receiver or (textures.size() == MAPS and receiver not in textures):
				continue
			if receiver not in textures:
				textures[receiver] = _map(textures.size(), view)
			if used == _sheets.size():
				_sheets.append(_sheet.duplicate())
				add_child(_sheets[-1])
			var sheet := _sheets[used]
			sheet.global_transform = Transform2D(0.0, view.area.size, 0.0, view.area.position)
			sheet.visibility_layer = 1 << (View.FIRST_LIGHT_MAP + textures.size() - 1)
			sheet.light_mask = 1 << (FIRST_BANK + index) | (SHADED if masks[1] & receiver else 0)
			used += 1
	for index in _sheets.size():
		_sheets[index].visible = index < used
	return textures


func _surplus(view: View, receivers: Array) -> Array[PointLight2D]:
	var surplus: Array[PointLight2D] = []
	if view.lights.size() <= MOST:
		return surplus
	var counts := {}
	# The game's lights come last, and are the first to stay.
	for index in range(view.lights.size() - 1, -1, -1):
		var light := view.lights[index]
		if (
			light.enabled
			and light.is_visible_in_tree()
			and View.reach_of(light).intersects(view.area)
		):
			var reach := light.range_item_cull_mask
			var reached := receivers.filter(func(mask: int) -> bool: return mask & reach != 0)
			if reached.any(func(mask: int) -> bool: return counts.get(mask, 0) == MOST):
				surplus.append(light)
			else:
				for mask: int in reached:
					counts[mask] = counts.get(mask, 0) + 1
	return surplus


## The lights of one bank reach and shade the same things.
func _banks(lights: Array[PointLight2D]) -> Array[Array]:
	var banks: Array[Array] = []
	var open := {}
	for light in lights:
		var masks := [light.range_item_cull_mask, light.shadow_item_cull_mask]
		if masks not in open or banks[open[masks]].size() == MOST:
			if banks.size() == BANKS:
				continue
			open[masks] = banks.size()
			banks.append([])
		banks[open[masks]].append(light)
		_masks[light] = masks
		light.range_item_cull_mask = 1 << (FIRST_BANK + open[masks])
		light.shadow_item_cull_mask |= SHADED
	return banks


func _map(index: int, view: View) -> Texture2D:
	if index == _maps.size():
		_maps.append(Target.new(self))
		_maps[index].world_2d = view.world
		_maps[index].canvas_cull_mask = 1 << (View.FIRST_LIGHT_MAP + index)
		_maps[index].use_hdr_2d = Target.has_floats()
	var world := Transform2D.IDENTITY
	_maps[index].cover(view.area, view.density_in(world), view.area.position, world)
	return _maps[index].get_texture()
