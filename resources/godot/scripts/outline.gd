extends LightOccluder2D
## A traced outline. Its shadow starts where a ray leaves it. But a light inside shines out, so
## while there is one, the shadow starts where a ray enters.

const View := preload("view.gd")


func draw_maps(view: View) -> void:
	var entering := global_transform.determinant() < 0.0
	var inwards := global_transform.affine_inverse()
	var corners := occluder.polygon
	for light in view.lights:
		if light.shadow_enabled and light.shadow_item_cull_mask & occluder_light_mask:
			if Geometry2D.is_point_in_polygon(inwards * light.global_position, corners):
				entering = not entering
				break
	occluder.cull_mode = (
		OccluderPolygon2D.CULL_CLOCKWISE if entering else OccluderPolygon2D.CULL_COUNTER_CLOCKWISE
	)
