extends RefCounted
## Changes to lights that last only while a frame is drawn, so the game never sees them.
##
## A shader is not told which light it works on. So the lowest bits of each light's energy, which
## are too small to show, carry a tag for shaders/masks.gdshaderinc.

const IN_SOFT_MAP := 256
const TAG_BITS := 511

## Each is an object, a property, its own value and the one that it was lent.
var _lent: Array[Array] = []
var _tags: Dictionary[Light2D, int] = {}


func lend(light: Light2D, property: StringName, value: Variant) -> void:
	var own: Variant = light.get(property)
	if own != value:
		light.set(property, value)
		_lent.append([light, property, own, light.get(property)])


func tag(light: Light2D, bits: int) -> void:
	_tags[light] = _tags.get(light, 0) | bits


## Lights without a tag get 0.
func write_tags(lights: Array) -> void:
	var bytes := PackedByteArray([0, 0, 0, 0])
	for light: Light2D in lights if _tags else []:
		bytes.encode_float(0, light.energy * light.color.a)
		bytes.encode_u16(0, bytes.decode_u16(0) & ~TAG_BITS | _tags.get(light, 0))
		lend(light, &"color", Color(light.color, 1.0))
		lend(light, &"energy", bytes.decode_float(0))
	_tags.clear()


func restore() -> void:
	for index in range(_lent.size() - 1, -1, -1):
		_swap(_lent[index], 3, 2)


## Before each frame is drawn, also while the game is paused.
func renew() -> void:
	for loan in _lent:
		_swap(loan, 2, 3)


func end() -> void:
	restore()
	_lent.clear()


func _swap(loan: Array, from: int, to: int) -> void:
	if is_instance_valid(loan[0]) and loan[0].get(loan[1]) == loan[from]:
		loan[0].set(loan[1], loan[to])
