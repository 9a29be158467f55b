// What every picture of the scene is drawn with. The file that includes this one sets the switches.
// Colours are premultiplied.
varying vec4 item_tint;

#ifdef LIT
uniform vec3 ambient = vec3(1.0);
// The lights past Godot's limit, at a quarter of their power, and the shadows of the sun.
uniform bool has_light_map = false;
uniform sampler2D light_map : hint_default_black, filter_nearest;
uniform sampler2D sun_shadows : hint_default_transparent, filter_linear;
uniform vec4 mapped_area = vec4(0.0, 0.0, 1.0, 1.0);
uniform float emission = 0.0;
varying vec2 map_uv;
varying vec3 albedo;
varying vec2 sun_and_gloss;
#endif
#ifdef MASKED
uniform sampler2D mask : filter_linear;
uniform bool invert_mask = false;
#endif
#if defined(BLEND) || defined(SCREEN)
uniform sampler2D below : hint_screen_texture, filter_nearest;
#endif

void vertex() {
	item_tint = vec4(COLOR.rgb * COLOR.a, COLOR.a);
#ifdef EMITTER
	vec4 particle;
	VERTEX = place(INSTANCE_ID, UV, particle);
	item_tint *= particle;
#endif
	COLOR = vec4(1.0);
#ifdef LIT
	vec2 in_world = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
	map_uv = (in_world - mapped_area.xy) / (mapped_area.zw - mapped_area.xy);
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
#ifdef MASKED
	own *= abs(float(invert_mask) - texture(mask, UV).a);
#endif
	vec3 base = own.rgb;

#ifdef LIT
	vec3 light = ambient;
	if (has_light_map) {
		light += 4.0 * textureLod(light_map, map_uv, 0.0).rgb;
	}
	albedo = own.rgb;
#ifdef SHINES
	// Godot adds its lights afterwards, so they fade as the emission takes their place.
	float least = emission * texture(SPECULAR_SHININESS_TEXTURE, UV).r;
	albedo *= 1.0 - clamp((least - light) / max(1.0 - light, 0.001), 0.0, 1.0);
	light = max(light, least);
#endif
	base *= light;
	sun_and_gloss = vec2(1.0, 0.0);
#if defined(NO_SUN)
	sun_and_gloss.x = 0.0;
#elif defined(SUN_SHADOWS)
	sun_and_gloss.x -= texture(sun_shadows, map_uv).r;
#endif
#ifdef RELIEF
	sun_and_gloss.y = texture(NORMAL_TEXTURE, UV).b;
#endif
#endif

#if defined(BLEND)
	vec4 under = texture(below, SCREEN_UV);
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
	float power = LIGHT_ENERGY;
	float cover = LIGHT_COLOR.a;
	if (LIGHT_IS_DIRECTIONAL) {
		cover = sun_and_gloss.x;
	}
#ifdef RELIEF
	vec2 slope = LIGHT_DIRECTION.xy / max(LIGHT_DIRECTION.z, 0.02);
	// Bounced light comes from all sides. It stands far higher than any lamp.
	if (LIGHT_POSITION.z < 1e8) {
		power *= item_relief(vec4(0.5 + 0.5 * NORMAL.xy, sun_and_gloss.y, 1.0), slope);
	}
#endif
	LIGHT = vec4(LIGHT_COLOR.rgb * albedo * power, cover);
}
#endif
