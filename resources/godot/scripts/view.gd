extends RefCounted
## What the scene's nodes need to know about this frame.

const Loans := preload("loans.gd")
## Visibility layers past the 20 that the editor offers.
const GRADED := 1 << 20
const CAPTURED := 1 << 21
const FIRST_LIGHT_MAP := 22
## Light masks past the 20 that the editor offers: the first bank of lights, and that of items which
## take Godot's own shadows.
const FIRST_BANK := 1 << 20
const SHADED := 1 << 31
## Bounced light comes from all sides. It stands higher than this, and no lamp does.
const BOUNCED := 1e8
## In real pixels. An edge through their centres then falls to the same side as in the editor.
const NUDGE := Vector2(0.0, 1.0 / 128.0)
## A layer has faded out when its parallax times the dolly reaches this.
const NEAREST := 0.95

var time := 0.0
var playing := true
## The camera's place in the scene, and the place at which all layers line up.
var camera := Vector2.ZERO
var origin := Vector2.ZERO
var dolly := 0.0
var focus := 1.0
var aperture := 0.0
var pixel_snap := false
var world: World2D
## The screen's size, and the ways from the world to that size and to its real pixels.
var size := Vector2.ONE
var to_screen := Transform2D.IDENTITY
var to_pixels := Transform2D.IDENTITY
## From a layer with parallax 1 to the world.
var from_plane := Transform2D.IDENTITY
## The part of the world that is drawn. Filters may need more than the screen shows.
var area := Rect2()
var ambient := Color.WHITE
var gain := 1.0
var past_white := false
var softness := 0.0
## Whether any item takes Godot's own shadows.
var native_shadows := false
var loans := Loans.new()
## All that are in this world, the game's too.
var lights: Array[PointLight2D] = []
var suns: Array[DirectionalLight2D] = []
## Those that cast shadows.
var glows: Array[Sprite2D] = []
var occluders: Array[LightOccluder2D] = []


## Past `end`, time goes round from `loop` on. A negative `loop` holds the end.
static func folded(moment: float, end: float, loop: float) -> float:
	if moment < end:
		return moment
	return end if loop < 0.0 or loop >= end else loop + fmod(moment - loop, end - loop)


static func layer_of(node: Node) -> Node2D:
	while node != null and not node.is_in_group(&"multiplane_layers"):
		node = node.get_parent()
	return node


static func as_box(rect: Rect2) -> Vector4:
	return Vector4(rect.position.x, rect.position.y, rect.end.x, rect.end.y)


## The square that a point light or a glow shines on, in the world.
static func reach_of(light: Node2D) -> Rect2:
	var sides := _sides_of(light)
	return light.global_transform * Rect2(light.get(&"offset") - sides / 2.0, sides)


static func radius_of(light: Node2D) -> float:
	return _sides_of(light).x * light.global_transform.x.length() / 2.0


static func _sides_of(light: Node2D) -> Vector2:
	var texture: Texture2D = light.get(&"texture")
	var sides := texture.get_size() if texture else Vector2.ZERO
	return sides * light.get(&"texture_scale") if light is PointLight2D else sides


## Where a layer lies in the scene, for the camera to see it at its depth.
func placing(parallax: Vector2, offset: Vector2) -> Transform2D:
	var nearness := 1.0 / (1.0 - minf(parallax.x * dolly, NEAREST))
	var drift := (camera - origin) * (Vector2.ONE - parallax * nearness)
	var place := offset * nearness + drift + origin * (1.0 - nearness)
	return Transform2D(0.0, Vector2(nearness, nearness), 0.0, place)


## How far the camera has moved a layer past whole pixels.
func fraction_for(parallax: Vector2) -> Vector2:
	var move := size / 2.0 - origin - parallax * (camera - origin)
	move = (to_pixels * placing(parallax, Vector2.ZERO)).basis_xform(move)
	return Vector2.ZERO if pixel_snap else move.snappedf(1.0 / 64.0).posmod(1.0)


## What the screen shows of a space.
func frame_in(to_world: Transform2D) -> Rect2:
	return (to_screen * to_world).affine_inverse() * Rect2(Vector2.ZERO, size)


## Real pixels for each pixel of a space.
func density_in(to_world: Transform2D) -> Vector2:
	return (to_pixels * to_world).get_scale().abs()
