extends Node2D
## Between whole pixels, the seams of smooth tiles would jump while their insides glide. So then
## `source` is drawn on whole pixels, and that picture is moved, as in the editor.

const Target := preload("target.gd")
const View := preload("view.gd")

@export var source: TileMapLayer

var _target := Target.new(self)
var _placed: Variant

@onready var _layer := View.layer_of(self)


func _draw() -> void:
	if _placed != null:
		draw_set_transform_matrix(_placed)
		draw_texture_rect(_target.get_texture(), _target.area, false)


func draw_passes(view: View) -> void:
	var fraction := view.fraction_for(_layer.get(&"scroll_scale"))
	var gliding := fraction and is_instance_valid(source) and source.is_visible_in_tree()
	if _placed != null or gliding:
		queue_redraw()
	if not gliding or not global_transform.determinant():
		_placed = null
		_target.give_back()
		return
	var to_world := view.to_pixels.affine_inverse()
	var area := view.to_pixels * _layer.global_transform * (_layer.get(&"seen") as Rect2)
	_target.share_lights(view, View.CAPTURED)
	_target.use_hdr_2d = Target.has_floats()
	_target.cover(area.grow(1.0), Vector2.ONE, fraction - View.NUDGE, to_world)
	_target.take(source, view.ambient)
	_placed = global_transform.affine_inverse() * to_world
