extends Node
## Puts the frame of a video that belongs to the scene's time into a texture.
## The frames stay compressed, and the next one is decoded on another thread.

const View := preload("view.gd")

@export var texture: Texture2D
## Its metadata: `frames`, as WebP files; the `times` at which they begin; and the `duration`.
@export var footage: Resource
## Until this time it shows its first frame.
@export var start := 0.0
## Otherwise the last frame stays.
@export var loop := true

var _shown := -1
var _ahead := -1
var _task := -1
var _image: Image

@onready var _frames: Array = footage.get_meta(&"frames")
@onready var _times: PackedFloat64Array = footage.get_meta(&"times")


func _exit_tree() -> void:
	_wait()


func follow_clock(view: View) -> void:
	# WebM rounds its times to milliseconds, so a frame is due half of one early.
	var moment := maxf(view.time - start, 0.0) + 0.0005
	moment = fmod(moment, footage.get_meta(&"duration")) if loop else moment
	var number := _times.bsearch(moment, false) - 1
	if number == _shown:
		return
	_wait()
	if number != _ahead:
		_decode(number)
	RenderingServer.texture_2d_update(texture.get_rid(), _image, 0)
	# A game that is slower than the video goes on skipping as many frames.
	_ahead = (number + clampi(number - _shown, 1, 4)) % _frames.size()
	_shown = number
	_task = WorkerThreadPool.add_task(_decode.bind(_ahead))


func _decode(number: int) -> void:
	_image = Image.new()
	_image.load_webp_from_buffer(_frames[number])
	_image.convert(Image.FORMAT_RGBA8)


func _wait() -> void:
	if _task >= 0:
		WorkerThreadPool.wait_for_task_completion(_task)
	_task = -1
