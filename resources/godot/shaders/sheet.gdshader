// Adds up the point lights that fall on it, at a quarter of their power.
shader_type canvas_item;
render_mode blend_premul_alpha;

void fragment() {
	COLOR = vec4(0.0);
}

void light() {
	LIGHT = vec4(0.25 * LIGHT_COLOR.rgb * LIGHT_ENERGY, LIGHT_IS_DIRECTIONAL ? 0.0 : LIGHT_COLOR.a);
}
