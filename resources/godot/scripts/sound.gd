extends Node
## Starts and stops an AudioStreamPlayer or an AudioStreamPlayer2D by the scene's clock.

const View := preload("view.gd")
## In seconds. A longer step of the clock is a jump, which the sound follows.
const LONGEST_STEP := 0.2

## Turn it off to play or stop it yourself.
@export var follows_clock := true
## The scene's time at which it begins.
@export var start := 0.0
@export var loop := false
## A factor. It takes the place of `volume_db`.
@export var volume := 1.0
## For an AudioStreamPlayer2D: how far from the middle of the screen it has faded to silence.
@export var reach := 1000.0

var _heard := false
var _moment := -INF

@onready var _player: Variant = self
@onready var _entity: Node2D = get_parent()


func follow_camera(view: View) -> void:
	_player.volume_linear = maxf(volume * (_pan(view) if is_class("Node2D") else 1.0), 1e-9)
	if not follows_clock:
		return
	var moment := view.time - start
	var length: float = _player.stream.get_length()
	var heard := view.playing and _entity.is_visible_in_tree() and moment >= 0.0
	var jumped := moment < _moment or moment > _moment + get_process_delta_time() + LONGEST_STEP
	if _heard and (jumped or not heard):
		_player.stop()
	if heard and (jumped or not _heard) and (loop or moment < length):
		# A sound that begins within this frame keeps its attack.
		_player.play(fmod(moment, length) if jumped or _moment >= 0.0 else 0.0)
	_heard = heard
	_moment = moment


## Godot gives the two ears shares of one whole; the editor takes from the far ear only.
## Returns the sum of the editor's shares.
func _pan(view: View) -> float:
	var seen := _entity.get_global_transform_with_canvas().origin
	var both := 2.0 - minf(absf(seen.x - view.size.x / 2.0) / reach, 1.0)
	var strength: float = ProjectSettings.get_setting("audio/general/2d_panning_strength")
	_player.global_position = view.to_screen.affine_inverse() * seen
	_player.max_distance = reach / view.to_screen.x.length()
	_player.panning_strength = view.size.x / (reach * both * strength) if strength else 0.0
	return both
