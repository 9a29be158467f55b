extends Node2D
## A scene from Multiplane. It keeps the clock, and follows whichever Camera2D is current.

const Layer := preload("layer.gd")
const LightMaps := preload("light_maps.gd")
const Look := preload("look.gd")
const Shadows := preload("shadows.gd")
const View := preload("view.gd")
## Materials divide by the ambient, to add light that CanvasModulate must not dim.
const DARKEST := Color(0.001, 0.001, 0.001)
## By each step of a frame: the group of the nodes that have such a method.
const STEPS: Dictionary[StringName, StringName] = {
	&"follow_clock": &"multiplane_clock",
	&"follow_camera": &"multiplane_camera",
	&"copy_lights": &"multiplane_copies",
	&"draw_maps": &"multiplane_maps",
	&"draw_passes": &"multiplane_passes",
}

## In seconds. All that moves follows it.
@export var time := 0.0
@export var playing := true
@export_group("Camera")
## Moves into the layers, so near ones grow faster.
@export var dolly := 0.0
## The parallax that is sharp.
@export var focus := 1.0
## The blur of a layer whose parallax is 1 away from the focus.
@export var aperture := 0.0
## Layers line up with the camera here.
@export var parallax_origin := Vector2.ZERO
@export var pixel_snap := false
@export_group("Parts")
@export var camera: Camera2D
@export var ambient: CanvasModulate
@export var background: Sprite2D
@export var shadows: Shadows
@export var light_maps: LightMaps
@export var looks: Array[Look] = []

var _view := View.new()
var _timed: Dictionary[ShaderMaterial, bool] = {}
## Lit materials, by the light mask of their items.
var _lit: Dictionary[int, Dictionary] = {}
## By the same masks: whether those items take shadows.
var _shaded: Dictionary[int, bool] = {}
var _glide := 1.0
var _glide_speed := 0.0
var _look_ambient: Color

@onready var _look := looks[0]
@onready var _earlier_look := looks[0]


func _ready() -> void:
	# After the game has moved its camera.
	process_priority = 1000
	_look_ambient = _look.ambient
	get_viewport().canvas_cull_mask &= View.GRADED - 1
	RenderingServer.frame_pre_draw.connect(_view.loans.renew)
	RenderingServer.frame_post_draw.connect(_view.loans.restore)
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)
	for node in get_viewport().find_children("*", "", true, false):
		_on_node_added(node)
	if get_viewport().get_camera_2d() == null:
		camera.enabled = true


func _exit_tree() -> void:
	_view.loans.end()


func _process(delta: float) -> void:
	_view.loans.end()
	_view.time = time
	_view.playing = playing
	_call_all(&"follow_clock")
	_read_camera()
	_show_look(delta)
	_call_all(&"follow_camera")
	_call_all(&"copy_lights")
	_call_all(&"draw_maps")
	_draw_light()
	_call_all(&"draw_passes")
	_view.loans.restore()
	if playing:
		time += delta


## Glides to a look by its name. An empty name is the scene's own look.
func set_look(title: String, duration := 0.0) -> void:
	var index := looks.find_custom(func(look: Look) -> bool: return look.title == title)
	if index < 0:
		push_error('There is no look "%s".' % title)
		return
	_look.lean_towards(_earlier_look.materials(), 0.0)
	_earlier_look.lean_towards(_look.materials(), 0.0)
	_earlier_look = _look
	_look = looks[index]
	_glide = 0.0
	_glide_speed = 1.0 / maxf(duration, 1e-6)


func _call_all(method: StringName) -> void:
	for node: Variant in get_tree().get_nodes_in_group(STEPS[method]):
		if is_instance_valid(node) and is_ancestor_of(node):
			node.call(method, _view)


func _read_camera() -> void:
	var viewport := get_viewport()
	if viewport.get_camera_2d():
		viewport.get_camera_2d().force_update_transform()
	_view.world = get_world_2d()
	_view.size = get_viewport_rect().size
	_view.to_screen = get_canvas_transform()
	_view.to_pixels = viewport.get_stretch_transform() * _view.to_screen
	_view.camera = to_local(_view.to_screen.affine_inverse() * (_view.size / 2.0))
	_view.origin = parallax_origin
	_view.dolly = dolly
	_view.focus = focus
	_view.aperture = aperture
	_view.pixel_snap = pixel_snap
	_view.from_plane = global_transform * _view.placing(Vector2.ONE, Vector2.ZERO)
	_view.area = _view.frame_in(Transform2D.IDENTITY)


func _show_look(delta: float) -> void:
	var gliding := _glide < 1.0
	_glide = minf(_glide + delta * _glide_speed, 1.0)
	var share := ease(_glide, 0.5)
	var shown := _look if share >= 0.5 else _earlier_look
	if gliding:
		_earlier_look.lean_towards(_look.materials(), share * float(shown != _look))
		_look.lean_towards(_earlier_look.materials(), 1.0 - share)
	for look in looks:
		look.visible = look == shown
		if look.fog:
			look.fog.visible = look.visible
	var darkness := _earlier_look.ambient.lerp(_look.ambient, share)
	if darkness != _look_ambient:
		_look_ambient = darkness
		ambient.color = darkness
	ambient.color = ambient.color.clamp(DARKEST, Color(16.0, 16.0, 16.0))
	_view.ambient = ambient.color if ambient.visible else Color.WHITE
	_view.gain = lerpf(_earlier_look.gain, _look.gain, share)
	_view.softness = lerpf(_earlier_look.softness, _look.softness, share)
	_view.past_white = shown.past_white
	# The look then draws the world into a texture, so the screen need not.
	visibility_layer = View.GRADED if shown.filters or shown.post else 1
	if shown.filters:
		_view.area = _view.from_plane * shown.filters.area_for(_view.frame_in(_view.from_plane))
	if shown.fog:
		shown.fog.global_transform = _view.to_screen.affine_inverse().scaled_local(_view.size)
	var covered := _view.area.grow(2.0)
	background.global_transform = Transform2D(0.0, covered.size, 0.0, covered.position)


func _draw_light() -> void:
	light_maps.fill_banks(_view, _lit.keys())
	shadows.draw_masks(_view, _lit.keys().reduce(func(a: int, b: int) -> int: return a | b, 0))
	_feed_materials(light_maps.gather(_view, _shaded, shadows))
	_view.loans.write_tags(_view.suns + _view.lights)
	# Godot scales a light's height by the camera's zoom alone.
	for light: PointLight2D in _view.lights if dolly else []:
		var layer := View.layer_of(light)
		_view.loans.lend(light, &"height", light.height * (layer.scale.x if layer else 1.0))


func _feed_materials(maps: Dictionary) -> void:
	for shader in _timed:
		shader.set_shader_parameter(&"uTime", time)
	var light := _view.ambient
	for mask in _lit:
		for shader: ShaderMaterial in _lit[mask]:
			shader.set_shader_parameter(&"ambient", Vector3(light.r, light.g, light.b))
			shader.set_shader_parameter(&"mapped_area", View.as_box(light_maps.area))
			shader.set_shader_parameter(&"light_map", maps.get(mask))
			shader.set_shader_parameter(&"has_light_map", mask in maps)
			shadows.feed(shader, _view, mask)


func _on_node_added(node: Node) -> void:
	if node.get_script() and is_ancestor_of(node):
		for method in STEPS:
			if node.has_method(method):
				node.add_to_group(STEPS[method])
	var item := node as CanvasItem
	if item == null or not is_inside_tree() or item.get_viewport() != get_viewport():
		return
	if item is Camera2D and item != camera and item.enabled and camera.enabled:
		camera.enabled = false
	elif item is PointLight2D:
		_view.lights.append(item)
	elif item is DirectionalLight2D:
		_view.suns.append(item)
	elif item is LightOccluder2D:
		_view.occluders.append(item)
	elif item is Sprite2D and item.has_meta(&"shadow_item_cull_mask"):
		_view.glows.append(item)
	if not is_ancestor_of(item) or light_maps.is_ancestor_of(item):
		return
	item.visibility_layer |= View.CAPTURED
	var layer := View.layer_of(item) as Layer
	if layer and layer != item:
		layer.adopt(item)
	if item.light_mask & View.SHADED:
		_view.native_shadows = true
	var shader := item.material as ShaderMaterial
	if shader and shader.get_meta(&"timed", false):
		_timed[shader] = true
	if shader and shader.get_meta(&"lit", false):
		_lit.get_or_add(item.light_mask, {})[shader] = true
		_shaded[item.light_mask] = shader.get_meta(&"shaded", false)


func _on_node_removed(node: Node) -> void:
	if node is PointLight2D:
		_view.lights.erase(node)
	elif node is DirectionalLight2D:
		_view.suns.erase(node)
	elif node is LightOccluder2D:
		_view.occluders.erase(node)
	elif node is Sprite2D and node.has_meta(&"shadow_item_cull_mask"):
		_view.glows.erase(node)
	else:
		return
	shadows.forget(node)
	var layer := View.layer_of(node) as Layer
	if layer:
		layer.forget(node)
