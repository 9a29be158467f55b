# The valley in Godot 4's own nodes, drawn off screen. It prints the mean milliseconds a frame of
# each gesture, and leaves its first picture as frame.png. Its one argument is the number of frames.
extends SceneTree

const STAGE := Vector2i(1280, 720)
const SHADOWED := 1
const UNSHADOWED := 2
const HEAD := "shader_type canvas_item;\nrender_mode unshaded, blend_disabled;\n"
const HIGHLIGHTS := """void fragment() {
	float peak = max(COLOR.r, max(COLOR.g, COLOR.b)), knee = clamp(peak - 0.4, 0.0, 0.7);
	COLOR.rgb *= max(knee * knee / 1.4, peak - 0.75) / max(peak, 1e-4);
}"""
const BLUR := """uniform vec2 axis;
void fragment() {
	COLOR *= 0.227028;
	for (float side = -1.0; side < 2.0; side += 2.0) {
		vec2 texel = side * axis * TEXTURE_PIXEL_SIZE;
		COLOR += 0.316216 * texture(TEXTURE, UV + 1.384615 * texel) + 0.07027 * texture(TEXTURE, UV + 3.230769 * texel);
	}
}"""
const LOOK := """uniform sampler2D glow : filter_linear;
void fragment() {
	vec2 fromMiddle = UV - 0.5;
	vec3 color = COLOR.rgb;
	color.r = texture(TEXTURE, UV + 0.0015 * fromMiddle).r;
	color.b = texture(TEXTURE, UV - 0.0015 * fromMiddle).b;
	color = (color + 0.5 * texture(glow, UV).rgb) * (1.0 - 0.2 * smoothstep(0.35, 0.9, length(fromMiddle)));
	color += 0.008 * (fract(sin(dot(UV, vec2(91.7, 47.3)) + TIME) * 4375.5) - 0.5);
	float luma = dot(color, vec3(0.299, 0.587, 0.114));
	COLOR = vec4((1.06 * (luma + 1.22 * (color - luma)) - 0.01) * vec3(1.021, 1.0, 0.979), 1.0);
}"""

var plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://plan.json"))
var camera := Camera2D.new()
var crates: Array[Sprite2D] = []
var lamps: Array[PointLight2D] = []


func _initialize() -> void:
	var world := _target(STAGE)
	var glow := _filtered(world, STAGE / 2, HIGHLIGHTS)
	for axis in [Vector2.RIGHT, Vector2.DOWN]:
		glow = _filtered(glow, STAGE / 2, BLUR, {"axis": axis})
	var output := _filtered(world, STAGE, LOOK, {"glow": glow.get_texture()})
	_sprite(root, output.get_texture())
	_build(world)
	for _frame in 3:
		await process_frame
	output.get_texture().get_image().save_png("res://frame.png")
	var frames := int(OS.get_cmdline_user_args()[0])
	var times := {}
	for gesture in ["play", "pan", "zoom", "drag"]:
		var started := Time.get_ticks_usec()
		for number in frames:
			_step(gesture, number + 1)
			await process_frame
		times[gesture] = (Time.get_ticks_usec() - started) / 1000.0 / frames
		camera.position = STAGE / 2
		camera.zoom = Vector2.ONE
	print(JSON.stringify(times))
	quit()


func _step(gesture: String, number: int) -> void:
	match gesture:
		"play":
			for index in [0, 2, 4]:
				lamps[index].energy = 0.93 + 0.07 * sin(0.2 * number + index)
		"pan":
			camera.position.x += 6
		"zoom":
			camera.zoom = Vector2.ONE * (1 + 0.01 * number)
		"drag":
			crates[2].position += Vector2(3, -1)


func _build(world: SubViewport) -> void:
	camera.position = STAGE / 2
	world.add_child(camera)
	var ambient := CanvasModulate.new()
	ambient.color = Color.WHITE.lerp(Color(plan.night), 0.6)
	world.add_child(ambient)
	var sky := _layer(world, {"name": "sky", "parallax": 0, "top": 0, "lighting": "none"})
	sky.scale = Vector2(STAGE) / sky.texture.get_size()
	for ridge in plan.behind:
		_layer(world, ridge)
	_add_crates(world)
	_add_lamps(world)
	_add_weather(world)
	_layer(world, plan.inFront)


func _layer(world: Node, ridge: Dictionary) -> Sprite2D:
	var plane := Parallax2D.new()
	plane.scroll_scale = Vector2.ONE * ridge.parallax
	world.add_child(plane)
	var sprite := _sprite(plane, _art(ridge.name))
	sprite.position.y = ridge.top
	if ridge.parallax:
		plane.repeat_size.x = sprite.texture.get_width()
		plane.repeat_times = 3
	sprite.light_mask = SHADOWED if ridge.lighting == "full" else UNSHADOWED
	if ridge.lighting == "none":
		sprite.light_mask = 0
		sprite.material = CanvasItemMaterial.new()
		sprite.material.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
	return sprite


func _add_crates(world: Node) -> void:
	var art := _art("crate")
	var side := art.get_width()
	var outline := OccluderPolygon2D.new()
	outline.polygon = [Vector2.ZERO, Vector2(side, 0), Vector2(side, side), Vector2(0, side)]
	outline.cull_mode = OccluderPolygon2D.CULL_COUNTER_CLOCKWISE
	for place in plan.crates:
		var crate := _sprite(world, art)
		crate.position = Vector2(place[0], place[1]) - art.get_size() / 2
		var occluder := LightOccluder2D.new()
		occluder.occluder = outline
		crate.add_child(occluder)
		crates.append(crate)


func _add_lamps(world: Node) -> void:
	var falloff := _spot(520)
	for index in plan.lamps.size():
		var lamp := PointLight2D.new()
		lamp.texture = falloff
		lamp.position = Vector2(plan.lamps[index][0], plan.lamps[index][1])
		lamp.color = Color(plan.colors[index])
		lamp.shadow_enabled = true
		lamp.range_item_cull_mask = SHADOWED | UNSHADOWED
		world.add_child(lamp)
		lamps.append(lamp)


func _add_weather(world: Node) -> void:
	var embers := CPUParticles2D.new()
	embers.texture = _spot(8)
	embers.position = lamps[0].position
	embers.amount = 200
	embers.lifetime = 2
	embers.preprocess = 2
	embers.direction = Vector2.UP
	embers.spread = 20
	embers.gravity = Vector2.ZERO
	embers.initial_velocity_max = 80
	embers.initial_velocity_min = 80
	embers.color = Color("#ffc468")
	world.add_child(embers)
	var band := GradientTexture2D.new()
	band.gradient = Gradient.new()
	band.gradient.offsets = [0, 0.5, 1]
	band.gradient.colors = [Color("#9fb3c800"), Color("#9fb3c820"), Color("#9fb3c800")]
	band.fill_to = Vector2.DOWN
	var mist := _sprite(world, band)
	mist.position = Vector2(-560, 490)
	mist.scale = Vector2(2400, 220) / band.get_size()


func _spot(diameter: int) -> Texture2D:
	var spot := GradientTexture2D.new()
	spot.width = diameter
	spot.height = diameter
	spot.fill = GradientTexture2D.FILL_RADIAL
	spot.fill_from = Vector2(0.5, 0.5)
	spot.fill_to = Vector2(1, 0.5)
	spot.gradient = Gradient.new()
	spot.gradient.colors = [Color.WHITE, Color(1, 1, 1, 0)]
	for step in range(1, 16):
		spot.gradient.add_point(step / 16.0, Color(1, 1, 1, (1 - step / 16.0) ** 2))
	return spot


func _art(name: String) -> Texture2D:
	var file := ProjectSettings.globalize_path("res://%s.png" % name)
	return ImageTexture.create_from_image(Image.load_from_file(file))


func _sprite(parent: Node, texture: Texture2D) -> Sprite2D:
	var sprite := Sprite2D.new()
	sprite.texture = texture
	sprite.centered = false
	parent.add_child(sprite)
	return sprite


func _target(size: Vector2i) -> SubViewport:
	var target := SubViewport.new()
	target.size = size
	target.disable_3d = true
	target.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(target)
	return target


func _filtered(source: SubViewport, size: Vector2i, code: String, uniforms := {}) -> SubViewport:
	var target := _target(size)
	var sprite := _sprite(target, source.get_texture())
	sprite.scale = Vector2(size) / Vector2(source.size)
	var shader := Shader.new()
	shader.code = HEAD + code
	var material := ShaderMaterial.new()
	material.shader = shader
	for uniform in uniforms:
		material.set_shader_parameter(uniform, uniforms[uniform])
	sprite.material = material
	return target
