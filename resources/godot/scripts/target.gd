extends SubViewport
## A texture that shows a part of some space. It is drawn only in frames that ask for it.

const View := preload("view.gd")
const LARGEST := 4096.0

## The part that it shows.
var area := Rect2()

var _canvas := CanvasLayer.new()
var _holder := Node2D.new()
var _taken: CanvasItem
var _white: ColorRect


## Only the Compatibility renderer keeps sRGB numbers in a float texture.
static func has_floats() -> bool:
	return RenderingServer.get_current_rendering_method() == "gl_compatibility"


func _init(parent: Node) -> void:
	disable_3d = true
	transparent_bg = true
	gui_disable_input = true
	render_target_update_mode = UPDATE_DISABLED
	_canvas.layer = 0
	_holder.visibility_layer = 0xFFFFFFFF
	_canvas.add_child(_holder)
	add_child(_canvas)
	parent.add_child(self, false, INTERNAL_MODE_BACK)


## Draws `wanted` in this frame, in whole texels that count from `anchor`.
func cover(wanted: Rect2, density: Vector2, anchor: Vector2, to_world: Transform2D) -> void:
	density = density.min(Vector2(LARGEST, LARGEST) / wanted.size.maxf(1.0))
	var slack := Vector2(0.01, 0.01)
	var first := ((wanted.position - anchor) * density + slack).floor()
	size = Vector2i(((wanted.end - anchor) * density - slack).ceil() - first).maxi(2)
	area = Rect2(anchor + first / density, Vector2(size) / density)
	var to_texels := Transform2D(0.0, density, 0.0, -area.position * density)
	canvas_transform = to_texels * to_world.affine_inverse()
	_canvas.transform = canvas_transform
	render_target_update_mode = UPDATE_ONCE
	# Viewports are drawn in the order in which they became active.
	RenderingServer.viewport_set_active(get_viewport_rid(), false)
	RenderingServer.viewport_set_active(get_viewport_rid(), true)


## Lets the world's lights fall on what it takes, and shows the world's items on these layers.
func share_lights(view: View, layers: int) -> void:
	if world_2d != view.world:
		world_2d = view.world
		canvas_cull_mask = layers


## Puts white under what it takes.
func whiten() -> void:
	if _white == null:
		_white = ColorRect.new()
		_white.material = CanvasItemMaterial.new()
		_white.material.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
		_white.visibility_layer = _holder.visibility_layer
		var below := CanvasLayer.new()
		below.layer = -1
		below.add_child(_white)
		add_child(below)
	_white.size = size


## For an item that is drawn nowhere else.
func hold(item: CanvasItem) -> void:
	_holder.add_child(item)


## Draws the item here instead of in its place. In the tree it stays where it is.
func take(item: CanvasItem, ambient := Color.WHITE) -> void:
	var parent := item.get_parent() as Node2D
	_holder.transform = parent.global_transform if parent else Transform2D.IDENTITY
	RenderingServer.canvas_set_modulate(_canvas.get_canvas(), ambient)
	if _taken != item:
		_taken = item
		RenderingServer.canvas_item_set_parent(item.get_canvas_item(), _holder.get_canvas_item())


func give_back() -> void:
	if is_instance_valid(_taken):
		var parent := _taken.get_parent() as CanvasItem
		RenderingServer.canvas_item_set_parent(_taken.get_canvas_item(), parent.get_canvas_item())
	_taken = null
