extends Node2D
## A mood: the darkness, the power of all lights, fog, filters and post.

const Chain := preload("chain.gd")

@export var title := ""
@export var ambient := Color.WHITE
@export var gain := 1.0
## Blurs the sum of the lights, by a radius in pixels of the world.
@export var softness := 0.0
## Light past white reaches the post.
@export var past_white := false
@export var fog: Sprite2D
@export var filters: Chain
@export var post: Chain


## By the part that each plays.
func materials() -> Dictionary:
	var found := {}
	for item: Sprite2D in find_children("*", "Sprite2D"):
		found[get_path_to(item)] = item.material
	if fog:
		found[&"fog"] = fog.material
	return found


## Shows its uniforms a share of the way to another look's, where both have the same shader.
func lean_towards(others: Dictionary, share: float) -> void:
	var own := materials()
	for part: Variant in own:
		var mine: ShaderMaterial = own[part]
		var other: ShaderMaterial = others.get(part)
		if other == null or other.shader != mine.shader:
			continue
		for uniform: String in mine.get_meta(&"glides"):
			var from: Variant = mine.get_shader_parameter(uniform)
			var value: Variant = _mixed(from, other.get_shader_parameter(uniform), share)
			RenderingServer.material_set_param(mine.get_rid(), uniform, value)


static func _mixed(from: Variant, to: Variant, share: float) -> Variant:
	if from is PackedVector3Array:
		return range(from.size()).map(func(at: int) -> Vector3: return from[at].lerp(to[at], share))
	return lerp(from, to, share)
