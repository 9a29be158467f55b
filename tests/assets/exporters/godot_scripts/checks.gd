extends Node
## What the tests ask Godot to do with an exported folder. Pictures are saved into that folder.

var _screen: SubViewport
var _folder: String
var _pictures: Array[String] = []


func clear() -> void:
	if _screen:
		_screen.free()
	_screen = null
	_pictures = []


## A picture for each list of the preview's arguments.
func moments(folder: String, size: Array, lists: Array) -> Array[String]:
	var preview := _open(folder, "preview.tscn", size)
	for arguments: Array in lists:
		preview.apply(arguments)
		await _shoot()
	return _pictures


## A picture of the scene that has run by itself, and its time.
func running(folder: String, size: Array, frames: int) -> Array:
	var scene := _open(folder, "scene.tscn", size)
	for frame in frames:
		await RenderingServer.frame_post_draw
	scene.playing = false
	await _shoot()
	return [_pictures[0], scene.time]


## The rotations of a node with keys, and of a copy that the game adds while the scene runs.
func copied(folder: String, size: Array, path: String, time: float) -> Array:
	var scene := _open(folder, "scene.tscn", size)
	scene.playing = false
	await _shoot()
	var own: Node2D = scene.get_node(path)
	var copy: Node2D = own.duplicate(DUPLICATE_SCRIPTS)
	own.add_sibling(copy)
	scene.time = time
	await _shoot()
	return [own.rotation_degrees, copy.rotation_degrees]


## A picture a share of the way through a glide to a look.
func gliding(folder: String, size: Array, look: String, share: float) -> String:
	var scene := _open(folder, "scene.tscn", size)
	scene.playing = false
	await _shoot()
	scene.set_look(look, scene.get_process_delta_time() / share)
	await _shoot()
	return _pictures[-1]


## A game of Godot's own nodes: a hero with a torch and a camera walks until a wall stops him.
func game(folder: String, size: Array, layer: String, start: Array, way: Array) -> Dictionary:
	var scene := _open(folder, "scene.tscn", size)
	scene.playing = false
	await _shoot()
	var hero := CharacterBody2D.new()
	hero.position = Vector2(start[0], start[1])
	hero.add_child(_square(8, Color.WHITE))
	var body := CollisionShape2D.new()
	body.shape = RectangleShape2D.new()
	body.shape.size = Vector2(8, 8)
	hero.add_child(body)
	var torch := PointLight2D.new()
	torch.texture = _cone_of_light(120)
	torch.color = Color("#ffc080")
	torch.shadow_enabled = true
	hero.add_child(torch)
	hero.add_child(Camera2D.new())
	scene.get_node(layer).add_child(hero)
	await _shoot()
	for step in 100:
		if hero.move_and_collide(Vector2(way[0], way[1])):
			break
	hero.position = hero.position.round()
	await _shoot()
	torch.free()
	await _shoot()
	return {"pictures": _pictures.slice(1), "end": [hero.position.x, hero.position.y]}


## Pictures of a game's own nodes on a layer: a square with a material, and a low occluder.
## The occluder is added and moved, the game is paused, and the occluder is removed.
func guests(folder: String, size: Array, layer: String, lamp: String) -> Dictionary:
	var scene := _open(folder, "scene.tscn", size)
	scene.playing = false
	var light: PointLight2D = scene.get_node(lamp)
	await _shoot()
	var before := [light.energy, light.color, light.shadow_item_cull_mask]
	var square := _square(8, Color.WHITE)
	square.material = CanvasItemMaterial.new()
	square.position = Vector2(100, 48)
	scene.get_node(layer).add_child(square)
	var crate := LightOccluder2D.new()
	crate.occluder = OccluderPolygon2D.new()
	crate.occluder.polygon = [Vector2(-4, -4), Vector2(4, -4), Vector2(4, 4), Vector2(-4, 4)]
	crate.occluder.cull_mode = OccluderPolygon2D.CULL_COUNTER_CLOCKWISE
	crate.set_meta(&"height", 30.0)
	crate.position = Vector2(40, 20)
	scene.get_node(layer).add_child(crate)
	await _shoot()
	crate.position.y = 76
	await _shoot()
	get_tree().paused = true
	await _shoot()
	await _shoot()
	get_tree().paused = false
	var unchanged := before == [light.energy, light.color, light.shadow_item_cull_mask]
	crate.free()
	await _shoot()
	return {"pictures": [1, 2, 4, 5].map(_pictures.get), "unchanged": unchanged}


## The renderer's name, once it has drawn a plain square.
func renderer() -> String:
	add_child(_square(8, Color.WHITE))
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	return RenderingServer.get_current_rendering_method()


## The names in the file that neither ClassDB nor the node's script knows.
func unknown_names(folder: String, sections: Array) -> Array[String]:
	var scene := _open(folder, "scene.tscn", [8, 8], false)
	var unknown: Array[String] = []
	for section: Array in sections:
		if not ClassDB.can_instantiate(section[0]):
			unknown.append(section[0])
			continue
		var object: Object = ClassDB.instantiate(section[0])
		var real: Object = scene.get_node(section[1]) if section[1] else object
		var known := real.get_property_list().map(
			func(each: Dictionary) -> String: return each.name
		)
		for property: String in section[2]:
			if property not in known:
				unknown.append("%s.%s" % [section[0], property])
		if object is Node:
			object.free()
	for player: AnimationPlayer in scene.find_children("*", "AnimationPlayer"):
		var keys := player.get_animation(&"keys")
		for track in keys.get_track_count():
			var path := keys.track_get_path(track).get_concatenated_subnames()
			if player.get_parent().get_indexed(NodePath(path)) == null:
				unknown.append(path)
	scene.free()
	return unknown


## By id: the path, class and metadata of each layer and entity.
func entities(folder: String) -> Dictionary:
	var scene := _open(folder, "scene.tscn", [8, 8], false)
	var found := {}
	for node in scene.find_children("*"):
		if node.has_meta(&"multiplane_id"):
			var properties: Dictionary = node.get_meta(&"properties", {})
			var path := str(scene.get_path_to(node))
			found[node.get_meta(&"multiplane_id")] = [path, node.get_class(), properties]
	scene.free()
	return found


## Its corners at a time: as its metadata has them, and as its area does.
func marker(folder: String, path: String, time: float) -> Array:
	var scene := _open(folder, "scene.tscn", [8, 8])
	scene.playing = false
	scene.time = time
	await _shoot()
	var node := scene.get_node(path)
	var both := [node.get_meta(&"marker").points, node.get_node("Area/Shape").polygon]
	return both.map(func(corners): return Array(corners).map(func(at): return [at.x, at.y]))


func cell(folder: String, path: String, column: int, row: int, property: String) -> Array:
	var scene := _open(folder, "scene.tscn", [8, 8], false)
	var data: TileData = scene.get_node(path).get_cell_tile_data(Vector2i(column, row))
	var corners := Array(data.get_collision_polygon_points(0, 0))
	var found := [data.get_custom_data(property), corners.map(func(at): return [at.x, at.y])]
	scene.free()
	return found


func _open(folder: String, file: String, size: Array, shown := true) -> Node:
	_folder = folder
	var scene: Node = load("res://%s/%s" % [folder, file]).instantiate()
	if shown:
		_screen = SubViewport.new()
		_screen.size = Vector2i(size[0], size[1])
		_screen.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		_screen.add_child(scene)
		add_child(_screen)
	return scene


func _shoot() -> void:
	await get_tree().process_frame
	await RenderingServer.frame_post_draw
	_pictures.append("%s/shot-%d.png" % [_folder, _pictures.size()])
	_screen.get_texture().get_image().save_png("res://" + _pictures[-1])


func _square(side: int, color: Color) -> Sprite2D:
	var image := Image.create_empty(side, side, false, Image.FORMAT_RGBA8)
	image.fill(color)
	var sprite := Sprite2D.new()
	sprite.texture = ImageTexture.create_from_image(image)
	return sprite


## It falls off in a straight line.
func _cone_of_light(side: int) -> Texture2D:
	var texture := GradientTexture2D.new()
	texture.gradient = Gradient.new()
	texture.gradient.colors = PackedColorArray([Color.WHITE, Color(1, 1, 1, 0)])
	texture.fill = GradientTexture2D.FILL_RADIAL
	texture.fill_from = Vector2(0.5, 0.5)
	texture.fill_to = Vector2(1.0, 0.5)
	texture.width = side
	texture.height = side
	return texture
