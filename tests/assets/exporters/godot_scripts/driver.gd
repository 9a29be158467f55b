extends SceneTree
## Takes one request on each line of its input: a function of checks.gd, and its arguments.

const Checks := preload("checks.gd")


func _initialize() -> void:
	var checks := Checks.new()
	root.add_child(checks)
	await process_frame
	while true:
		var line := OS.read_string_from_stdin(1 << 16)
		if not line:
			break
		var request: Array = JSON.parse_string(line)
		var answer: Variant = await checks.callv(request[0], request.slice(1))
		checks.clear()
		print("ANSWER ", JSON.stringify(answer))
	quit()
