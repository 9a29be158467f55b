extends TileMapLayer
## Godot animates tiles by a clock of its own. This holds them while the scene stands still.

const View := preload("view.gd")

## For each animated tile: its source, its place there, and its frames' durations.
var _animated: Array[Array] = []
var _held := -1.0


func _ready() -> void:
	for index in tile_set.get_source_count():
		var source: TileSetAtlasSource = tile_set.get_source(tile_set.get_source_id(index))
		for number in source.get_tiles_count():
			var tile := source.get_tile_id(number)
			var durations: Array[float] = []
			for frame in source.get_tile_animation_frames_count(tile):
				durations.append(source.get_tile_animation_frame_duration(tile, frame))
			if durations.size() > 1:
				_animated.append([source, tile, durations])


func follow_clock(view: View) -> void:
	var held := -1.0 if view.playing else view.time
	if held == _held:
		return
	_held = held
	for each in _animated:
		var durations: Array[float] = each[2]
		var lap: float = durations.reduce(func(sum: float, one: float) -> float: return sum + one)
		var left := fposmod(held + 1e-5, lap)
		for frame in durations.size():
			var duration := durations[frame]
			if not view.playing:
				duration = 1e6 if left >= 0.0 and left < duration else 1e-9
			left -= durations[frame]
			each[0].set_tile_animation_frame_duration(each[1], frame, duration)
