// What every picture of the scene is drawn with. The file that includes this one sets the switches.
// Colours are premultiplied.
varying vec4 item_tint;

#if defined(LIT) || defined(SHADED_GLOW)
#include "masks.gdshaderinc"
#endif
#ifdef SHADED_GLOW
uniform float glow_shadows = 0.0;
uniform vec2 glow_to_masks[3];
varying vec2 glow_place;
#endif
#ifdef LIT
uniform vec3 ambient = vec3(1.0);
// The lights past Godot's limit, or all that are softened, at a quarter of their power.
uniform bool has_light_map = false;
uniform sampler2D light_map : hint_default_black, filter_linear, repeat_disable;
uniform vec4 mapped_area = vec4(0.0, 0.0, 1.0, 1.0);
uniform float emission = 0.0;
varying vec2 in_world;
varying vec3 albedo;
varying vec2 mask_place;
varying vec2 mapped_and_gloss;
#endif
#ifdef WARPED
varying vec2 in_mesh;
#endif
#if defined(RECT) || defined(ELLIPSE)
// The distances to the left, top, right and bottom edges, in pixels.
varying vec4 form_edges;
#endif
#ifdef MASKED
uniform sampler2D mask : filter_linear;
uniform bool invert_mask = false;
#endif
#if defined(BLEND) || defined(SCREEN)
uniform sampler2D below : hint_screen_texture, filter_nearest;
// Its layer is blurred first, and that picture is blended.
uniform bool blends_later = false;
#endif

void vertex() {
	item_tint = vec4(COLOR.rgb * COLOR.a, COLOR.a);
#ifdef EMITTER
	vec4 particle;
	VERTEX = place(INSTANCE_ID, UV, particle);
	item_tint *= particle;
#endif
#if defined(RECT) || defined(ELLIPSE)
	// The sprite is one texel, so its corners are those of the unit square. It grows by a pixel.
	mat4 to_pixels = CANVAS_MATRIX * MODEL_MATRIX;
	mat2 axes = mat2(to_pixels[0].xy, to_pixels[1].xy);
	vec2 sides = max(vec2(length(axes[0]), length(axes[1])), 1e-9);
	vec2 size = abs(determinant(axes)) / sides.yx;
	VERTEX += (2.0 * VERTEX - 1.0) / sides;
	form_edges = vec4(VERTEX, 1.0 - VERTEX) * size.xyxy;
#endif
	COLOR = vec4(1.0);
#ifdef LIT
	in_world = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
#endif
#ifdef WARPED
	in_mesh = VERTEX;
#endif
#ifdef SHADED_GLOW
	glow_place = glow_to_masks[0] * VERTEX.x + glow_to_masks[1] * VERTEX.y + glow_to_masks[2];
#endif
}

void fragment() {
#if defined(SPRITE)
	vec4 own = shade(UV, item_tint, TEXTURE);
#elif defined(PATCH)
	vec4 own = shade(UV) * item_tint;
#elif defined(RESULT)
	vec4 own = COLOR * item_tint;
#else
	vec4 own = vec4(COLOR.rgb * COLOR.a, COLOR.a) * item_tint;
#endif
#if defined(RECT)
	own *= formCoverage(form_edges, -1.0);
#elif defined(ELLIPSE)
	own *= formCoverage(form_edges, -2.0);
#endif
#ifdef MASKED
	own *= abs(float(invert_mask) - texture(mask, UV).a);
#endif
#ifdef SHADED_GLOW
	own *= unshaded_share(glow_place, glow_shadows);
#endif
	vec3 base = own.rgb;

#ifdef LIT
	vec3 light = ambient;
	mapped_and_gloss = vec2(0.0);
	if (has_light_map) {
		vec2 map_uv = (in_world - mapped_area.xy) / (mapped_area.zw - mapped_area.xy);
		vec3 mapped = 4.0 * textureLod(light_map, map_uv, 0.0).rgb;
		light += mapped;
		mapped_and_gloss.x = mapped.r + mapped.g + mapped.b;
	}
	mask_place = place_in_masks(in_world);
	albedo = own.rgb;
#ifdef SHINES
	// Godot adds its lights afterwards, so they fade as the emission takes their place.
	float least = emission * texture(SPECULAR_SHININESS_TEXTURE, UV).r;
	albedo *= 1.0 - clamp((least - light) / max(1.0 - light, 0.001), 0.0, 1.0);
	light = max(light, least);
#endif
	base *= light;
#ifdef RELIEF
	mapped_and_gloss.y = texture(NORMAL_TEXTURE, UV).b;
#endif
#ifdef WARPED
	// Godot turns normals with the node, but not with a mesh's UVs.
	mat2 rises = transpose(mat2(dFdx(UV), dFdy(UV)) * inverse(mat2(dFdx(in_mesh), dFdy(in_mesh))));
	vec4 texel = vec4((128.0 + 127.0 * NORMAL.xy) / 255.0, 0.0, 1.0);
	NORMAL.xy = 2.0 * item_turnedNormal(texel, rises[0], rises[1]).xy - 1.0;
#endif
#endif

#if defined(BLEND)
	vec4 under = blends_later ? vec4(0.0) : texture(below, SCREEN_UV);
	base = item_composite(own, under, BLEND(item_straight(own), item_straight(under))).rgb;
	base -= under.rgb * (1.0 - own.a);
#elif defined(SCREEN)
	base += texture(below, SCREEN_UV).rgb * (own.a - own.rgb);
#elif defined(MULTIPLY)
	base += 1.0 - own.a;
	own.a = 1.0;
#elif defined(ADD)
	own.a = 0.0;
#elif defined(ERASE)
	base = vec3(0.0);
#endif
#ifdef LIT
	// CanvasModulate multiplies by it again.
	base /= ambient;
#endif
	COLOR = vec4(base, own.a);
}

#ifdef LIT
void light() {
#if defined(SHADED)
	float cover = arriving_share(LIGHT_ENERGY, mask_place, true);
#elif defined(AMBIENT)
	float cover = 0.0;
#else
	float cover = arriving_share(LIGHT_ENERGY, mask_place, false);
#endif
	cover *= LIGHT_IS_DIRECTIONAL ? 1.0 : LIGHT_COLOR.a;
	vec3 light = LIGHT_COLOR.rgb * LIGHT_ENERGY;
	float factor = 1.0;
#ifdef RELIEF
	vec2 slope = LIGHT_DIRECTION.xy / max(LIGHT_DIRECTION.z, 0.02);
	// Bounced light comes from all sides. It stands far higher than any lamp.
	if (LIGHT_POSITION.z < 1e8) {
		// The editor blends normals, and then lights what is below a soft edge by them too.
		float alpha = max(COLOR.a, 0.05);
		factor = item_relief(alpha * vec4(0.5 + 0.5 * NORMAL.xy, mapped_and_gloss.y, 1.0), slope);
		factor = max(1.0 + (factor - 1.0) / alpha, 0.0);
	}
#endif
	if (has_light_map && is_in_soft_map(LIGHT_ENERGY)) {
		// The map holds the light itself. Relief stays sharp, where the blur has left it light.
		float sharp = (light.r + light.g + light.b) * cover;
		factor = (factor - 1.0) * min(mapped_and_gloss.x / max(sharp, 1e-4), 1.0);
	}
	LIGHT = vec4(light * albedo * factor, cover);
}
#endif
