extends AnimationPlayer
## Plays its keyframes by the scene's clock.

const View := preload("view.gd")

## Turn it off to play or stop it yourself.
@export var follows_clock := true
## Where it goes on after its end. A negative time holds the end.
@export var loop := -1.0


func _ready() -> void:
	assigned_animation = &"keys"


func follow_clock(view: View) -> void:
	if follows_clock:
		show_moment(view.time)


func show_moment(moment: float) -> void:
	seek(View.folded(moment + 1e-6, current_animation_length, loop), true)
