extends Node
## Shows the scene. After `--`, `--camera=X,Y[,ZOOM[,DOLLY]]` and `--time=T` make it stand still
## there, and `--look=NAME` chooses a look.

const Scene := preload("scene.gd")

@onready var _scene: Scene = $Scene


func _ready() -> void:
	apply(OS.get_cmdline_user_args())


func apply(arguments: PackedStringArray) -> void:
	for argument in arguments:
		var value := argument.substr(argument.find("=") + 1)
		match argument.get_slice("=", 0):
			"--time":
				_scene.time = value.to_float()
				_scene.playing = false
			"--look":
				_scene.set_look(value)
			"--camera":
				_place_camera(value.split_floats(","))
				_scene.playing = false


func _place_camera(numbers: PackedFloat64Array) -> void:
	if numbers.size() < 2 or (numbers.size() > 2 and numbers[2] <= 0.0):
		push_error("--camera takes X,Y[,ZOOM[,DOLLY]], with a zoom above 0.")
		return
	_hold(_scene.camera, "position", Vector2(numbers[0], numbers[1]))
	if numbers.size() > 2:
		_hold(_scene.camera, "zoom", Vector2.ONE * numbers[2])
	if numbers.size() > 3:
		_hold(_scene, "dolly", numbers[3])


## Sets a property, and turns its keyframes off.
func _hold(node: Node, property: String, value: Variant) -> void:
	node.set(property, value)
	for player: AnimationPlayer in node.find_children("*", "AnimationPlayer", false):
		var keys := player.get_animation(&"keys")
		var track := keys.find_track(".:" + property, Animation.TYPE_VALUE)
		if track >= 0:
			keys.track_set_enabled(track, false)
