extends MultiMeshInstance2D
## Particles. The material places them from the time alone, so they are those that the editor shows.

@export var count := 0
## A box that holds them all.
@export var bounds := Rect2()


func _ready() -> void:
	multimesh = MultiMesh.new()
	multimesh.mesh = QuadMesh.new()
	multimesh.instance_count = count
	for index in count:
		multimesh.set_instance_transform_2d(index, Transform2D.IDENTITY)


func _draw() -> void:
	RenderingServer.canvas_item_set_custom_rect(get_canvas_item(), true, bounds)
