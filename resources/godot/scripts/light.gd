extends Node2D
## Makes a light or a glow flicker, and keeps its size whatever the scale of its parents.
## A light also takes their `modulate`. Its own `color` and `energy` can be set as usual.

const View := preload("view.gd")

## The amplitude, rate and phase of each wave.
@export var flicker := PackedVector3Array()
## The width of a glow.
@export var width := 0.0

var _own := {}
var _shown := {}

@onready var _turn := rotation
@onready var _layer := View.layer_of(self)


func follow_camera(view: View) -> void:
	var parent: Node2D = get_parent()
	var within := _layer.global_transform.affine_inverse() * parent.global_transform
	if is_zero_approx(within.determinant()):
		return
	var side: float = width / get(&"texture").get_width() if is_class("Sprite2D") else 1.0
	var aim := within.x.angle() + _turn
	var upright := Transform2D(aim, Vector2(side, side), 0.0, within * position)
	var placed := within.affine_inverse() * upright
	if not transform.is_equal_approx(placed):
		transform = placed
	var power := 0.0 if flicker else 1.0
	for wave in flicker:
		power += wave.x * cos(wave.y * view.time + wave.z)
	if is_class("Sprite2D"):
		modulate.a = power
		return
	var tint := _layer.modulate
	while parent != _layer:
		tint *= parent.modulate
		parent = parent.get_parent()
	_multiply(&"color", Color(tint, 1.0))
	_multiply(&"energy", power * tint.a * _layer.get(&"opacity") * view.gain)


func _multiply(property: StringName, factor: Variant) -> void:
	if get(property) != _shown.get(property):
		_own[property] = get(property)
	set(property, _own[property] * factor)
	_shown[property] = get(property)
