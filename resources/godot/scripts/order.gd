extends Node
## Sorts its siblings by their `depth` and `z_index` metadata, where keyframes change those.
## In a layer that is sorted by y it sets their z indices, and elsewhere it moves them in the tree.

const View := preload("view.gd")

## In the order that settles ties.
@export var items: Array[Node2D] = []
## For each item: the node that has its metadata.
@export var entities: Array[Node2D] = []
## Those whose metadata it watches.
@export var keyed: Array[Node2D] = []

var _watched := []

@onready var _parent: Node2D = get_parent()


func follow_camera(_view: View) -> void:
	var watched := keyed.map(_place_of)
	if watched == _watched:
		return
	_watched = watched
	var rows := []
	for index in items.size():
		if is_instance_valid(items[index]) and items[index].get_parent() == _parent:
			rows.append([_place_of(entities[index]), index])
	rows.sort()
	if _parent.y_sort_enabled:
		_rank(rows)
	elif rows:
		_move(rows)


func _rank(rows: Array) -> void:
	var used := {[0.0, 0.0]: true}
	for row: Array in rows:
		used[row[0]] = true
	var places := used.keys()
	places.sort()
	for row: Array in rows:
		items[row[1]].z_index = places.bsearch(row[0]) - places.bsearch([0.0, 0.0])


func _move(rows: Array) -> void:
	var first: int = rows.map(func(row: Array) -> int: return items[row[1]].get_index()).min()
	for index in rows.size():
		_parent.move_child(items[rows[index][1]], first + index)


## An AnimationPlayer's numbers are a little off, which must not undo a tie. Adding 0 mends -0.
func _place_of(entity: Variant) -> Array:
	if not is_instance_valid(entity):
		return [0.0, 0.0]
	var depth := snappedf(entity.get_meta(&"depth"), 1e-4)
	return [depth + 0.0, roundf(entity.get_meta(&"z_index")) + 0.0]
