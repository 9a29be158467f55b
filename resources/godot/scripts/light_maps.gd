extends Node2D
## Godot lets 15 lights fall on one item, and drops the rest. So where more are in view, the rest
## shine on white sheets in a texture, and the scene's materials add that.
## Under a look with `softness` all lights do, and the texture is blurred.

const Loans := preload("loans.gd")
const ShadowMask := preload("shadow_mask.gd")
const Shadows := preload("shadows.gd")
const Target := preload("target.gd")
const View := preload("view.gd")
const MOST := 15
const BANKS := 11
const MAPS := 10
## In texels. For a wider blur the maps are made coarser.
const WIDEST_BLUR := 12.0

@export var soften_shader: Shader
@export var wall_shader: Shader

## The part of the world that the maps show.
var area := Rect2()

## By the index of a map and of a pass over it.
var _targets: Dictionary[Vector2i, Target] = {}
var _blurs: Dictionary[Target, Sprite2D] = {}
var _sheets: Array[Sprite2D] = []
var _walls: Array[ShadowMask] = []
## For each bank: the range mask of its lights, and their number.
var _banks: Array[Vector2i] = []

@onready var _sheet: Sprite2D = $Sheet


## Moves the lights that need it into banks, which each have a light mask of their own.
func fill_banks(view: View, receivers: Array) -> void:
	_banks.clear()
	var counts := {}
	if not view.softness and view.lights.size() <= MOST:
		return
	# The game's lights come last, and are the first to stay.
	for index in range(view.lights.size() - 1, -1, -1):
		var light := view.lights[index]
		var seen := light.is_visible_in_tree() and View.reach_of(light).intersects(view.area)
		var reach := light.range_item_cull_mask
		var reached := receivers.filter(func(mask: int) -> bool: return mask & reach != 0)
		if not (light.enabled and seen and reached):
			continue
		if reached.any(func(mask: int) -> bool: return counts.get(mask, 0) == MOST):
			view.loans.lend(light, &"range_item_cull_mask", _bank_for(reach))
			continue
		for mask: int in reached:
			counts[mask] = counts.get(mask, 0) + 1
		var bank := _bank_for(reach) if view.softness and light.height < View.BOUNCED else 0
		if bank:
			view.loans.lend(light, &"range_item_cull_mask", reach | bank)
			view.loans.tag(light, Loans.IN_SOFT_MAP)
	for sun in view.suns if view.softness else []:
		view.loans.tag(sun, Loans.IN_SOFT_MAP)


## `receivers` says for each light mask whether it takes shadows.
## Returns a texture for each that needs one.
func gather(view: View, receivers: Dictionary, shadows: Shadows) -> Dictionary:
	var density := view.density_in(Transform2D.IDENTITY)
	var wanted := view.area
	var softness := view.softness * view.density_in(view.from_plane).x
	var shrink := 0.5 ** ceilf(log(maxf(softness / WIDEST_BLUR, 2.0)) / log(2.0) - 1e-6)
	var radius := sqrt(1.0 + softness * (softness + 2.0) * shrink * shrink) - 1.0
	if softness:
		density *= shrink
		wanted = wanted.grow((radius + 3.0) / density.x)
	var textures := {}
	var shaded := 0
	var used := 0
	for receiver: int in receivers:
		var masks := _masks_on(receiver, view)
		if masks.is_empty() or textures.size() == MAPS:
			continue
		var map := _target(textures.size(), 0)
		map.world_2d = view.world
		map.canvas_cull_mask = 1 << (View.FIRST_LIGHT_MAP + textures.size())
		# A coarse grid moves with the world, or its texels would crawl.
		var anchor := view.from_plane.origin if softness else wanted.position
		map.cover(wanted, density, anchor, Transform2D.IDENTITY)
		area = map.area
		shaded |= map.canvas_cull_mask * int(receivers[receiver])
		for mask in masks:
			var sheet := _spread(used, map, mask)
			shadows.feed(sheet, view, receiver)
			sheet.set_shader_parameter(&"takes_shadows", receivers[receiver])
			sheet.set_shader_parameter(&"takes_suns", softness > 0.0 and mask == masks[0])
			used += 1
		for step in [1, 2] if softness else []:
			map = _blurred(map, _target(textures.size(), step), Vector2(2 - step, step - 1), radius)
		textures[receiver] = map.get_texture()
	for index in _sheets.size():
		_sheets[index].visible = index < used
	_mark_walls(shadows.shown if softness else {}, shaded, density.x)
	return textures


## The light mask of a bank with room, or 0.
func _bank_for(reach: int) -> int:
	var index := _banks.find_custom(
		func(at: Vector2i) -> bool: return at.x == reach and at.y < MOST
	)
	if index < 0 and _banks.size() < BANKS:
		index = _banks.size()
		_banks.append(Vector2i(reach, 0))
	if index < 0:
		return 0
	_banks[index].y += 1
	return View.FIRST_BANK << index


## The light mask of each sheet that it needs.
func _masks_on(receiver: int, view: View) -> Array[int]:
	var masks: Array[int] = []
	for index in _banks.size():
		if _banks[index].x & receiver:
			masks.append(View.FIRST_BANK << index)
	if masks.is_empty() and receiver and view.softness and view.suns:
		masks.append(0)
	return masks


func _target(map: int, step: int) -> Target:
	var key := Vector2i(map, step)
	if key not in _targets:
		_targets[key] = Target.new(self)
		_targets[key].use_hdr_2d = true
	return _targets[key]


func _spread(index: int, map: Target, mask: int) -> ShaderMaterial:
	if index == _sheets.size():
		_sheets.append(_sheet.duplicate())
		_sheets[index].material = _sheet.material.duplicate()
		add_child(_sheets[index])
	var sheet := _sheets[index]
	sheet.global_transform = Transform2D(0.0, area.size, 0.0, area.position)
	sheet.visibility_layer = map.canvas_cull_mask
	sheet.light_mask = mask
	return sheet.material


func _blurred(map: Target, target: Target, way: Vector2, radius: float) -> Target:
	if target not in _blurs:
		_blurs[target] = Sprite2D.new()
		_blurs[target].texture = _sheet.texture
		_blurs[target].centered = false
		_blurs[target].material = ShaderMaterial.new()
		_blurs[target].material.shader = soften_shader
		target.hold(_blurs[target])
	var blur := _blurs[target]
	blur.scale = map.size
	blur.material.set_shader_parameter(&"uImage", map.get_texture())
	blur.material.set_shader_parameter(&"blur_way", way)
	blur.material.set_shader_parameter(&"blur_radius", radius)
	target.cover(Rect2(Vector2.ZERO, map.size), Vector2.ONE, Vector2.ZERO, Transform2D.IDENTITY)
	return target


## The blur stops at the edges that cast a shadow.
func _mark_walls(masks: Dictionary, maps: int, density: float) -> void:
	var lights := masks.keys().filter(func(source: Node) -> bool: return source is Light2D)
	while _walls.size() < lights.size():
		_walls.append(ShadowMask.new(wall_shader))
		_walls[-1].show_behind_parent = true
		add_child(_walls[-1])
	for index in _walls.size():
		var walls := _walls[index]
		walls.visibility_layer = maps if index < lights.size() else 0
		if index < lights.size():
			walls.drawings = masks[lights[index]].drawings
			walls.values = masks[lights[index]].values
			walls.place(area, View.NUDGE / density, 1.0, density)
			walls.queue_redraw()
