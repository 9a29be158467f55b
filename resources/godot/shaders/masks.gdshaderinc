// How much of a light arrives. The lowest bits of its energy are a tag: see scripts/loans.gd.
uniform sampler2D shadow_masks : hint_default_transparent, filter_linear, repeat_disable;
// For each tag: the shift to its mask, its shadows' strength, and the light mask of a sun.
uniform sampler2D shadow_table : hint_default_transparent, filter_nearest, repeat_disable;
// The part of the world that has masks, and its size among them.
uniform vec4 shadow_area = vec4(0.0, 0.0, 1.0, 1.0);
uniform vec2 shadow_scale;
uniform int own_light_mask;

vec2 place_in_masks(vec2 in_world) {
	vec2 within = (in_world - shadow_area.xy) / (shadow_area.zw - shadow_area.xy);
	return clamp(within, 0.0, 1.0) * shadow_scale;
}

// As in the editor, since the shares of two edges that meet may fall a little short of 1.
float unshaded_share(vec2 place, float strength) {
	return 1.0 - strength * min(1.04 * textureLod(shadow_masks, place, 0.0).r, 1.0);
}

float arriving_share(float energy, vec2 place, bool shaded) {
	float tag = float(floatBitsToInt(energy) & 255);
	vec4 row = textureLod(shadow_table, vec2((tag + 0.5) / 256.0, 0.5), 0.0);
	float share = shaded ? unshaded_share(place + row.xy, row.z) : 1.0;
	return row.w == 0.0 || (int(row.w) & own_light_mask) != 0 ? share : 0.0;
}

bool is_in_soft_map(float energy) {
	return (floatBitsToInt(energy) & 256) != 0;
}
