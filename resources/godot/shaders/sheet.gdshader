// Adds up the lights that fall on it, at a quarter of their power.
shader_type canvas_item;
render_mode blend_premul_alpha;

#include "masks.gdshaderinc"

uniform bool takes_shadows;
uniform bool takes_suns;
varying vec2 in_world;

void vertex() {
	in_world = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
}

void fragment() {
	COLOR = vec4(0.0);
}

void light() {
	float cover = LIGHT_IS_DIRECTIONAL ? float(takes_suns) : LIGHT_COLOR.a;
	cover *= arriving_share(LIGHT_ENERGY, place_in_masks(in_world), takes_shadows);
	LIGHT = vec4(0.25 * LIGHT_COLOR.rgb * LIGHT_ENERGY, cover);
}
