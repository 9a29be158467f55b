extends Sprite2D
## One shader of a chain, drawn across a texture of its own.

const Target := preload("target.gd")
const View := preload("view.gd")

## By sampler: the index of an earlier pass, or -1 for the chain's input.
@export var inputs := {}
## Texels for each pixel: of the screen if it is sharp, and else of the chain's space.
@export var texels := Vector2.ONE
@export var sharp := true
## Unless it is negative, the pass covers the chain's frame, grown by this much.
@export var margin := -1.0
## By uniform: the path of the node whose place it holds.
@export var follows := {}

var target: Target


## By uniform, in the chain's space.
func followed(to_world: Transform2D) -> Dictionary:
	var places := {}
	for uniform: String in follows:
		var node := get_node_or_null(follows[uniform]) as Node2D
		if node:
			places[uniform] = to_world.affine_inverse() * node.global_position
	return places


## `earlier` are the results so far, and last the chain's input.
func shade(area: Rect2, frame: Rect2, to_world: Transform2D, earlier: Array[Target]) -> void:
	var shader := material as ShaderMaterial
	global_transform = to_world * Transform2D(0.0, area.size, 0.0, area.position)
	shader.set_shader_parameter(&"uArea", View.as_box(area))
	shader.set_shader_parameter(&"uFrame", View.as_box(frame))
	for sampler: String in inputs:
		var input := earlier[inputs[sampler]]
		shader.set_shader_parameter(sampler, input.get_texture())
		shader.set_shader_parameter(sampler + "Area", View.as_box(input.area))
	var places := followed(to_world)
	for uniform: String in places:
		shader.set_shader_parameter(uniform, places[uniform])
