// Stretches each edge into its shadow, or with WALLS into a line that stops the light's blur.
// VERTEX and UV are an edge's ends. COLOR holds the way of `casts`, the occluder's height, and 1 if
// the texture shows a face that takes none of this shadow.

// The source in the world: its place, its reach and its radius.
uniform vec4 source_disc;
uniform float source_height;
// A sun's shadow for each pixel of height, and the sine of half the angle that it fills.
uniform vec3 sun_slant;
// Texels for each pixel of the world. From texels around the source to where they are drawn.
uniform float texel_density;
uniform vec3 drawn_at;

varying flat vec4 edge_ends;
varying flat vec4 shadow_size;
varying vec4 edge_rays;
varying vec4 behind_and_spared;
varying vec4 point_and_face;

void vertex() {
	mat2 axes = mat2(MODEL_MATRIX[0].xy, MODEL_MATRIX[1].xy) * texel_density;
	vec2 origin = (MODEL_MATRIX[3].xy - source_disc.xy) * texel_density;
	vec4 edge = vec4(origin + axes * VERTEX, origin + axes * UV);
	vec2 disc = source_disc.zw * texel_density;
	float height = COLOR.g;
	vec4 size = vec4(0.0, 0.0, height < source_height ? height / (source_height - height) : 1e6, disc.y);
	if (sun_slant.xy != vec2(0.0)) {
		float span = max(min(height * length(sun_slant.xy), 8192.0) * texel_density, 0.001);
		size = vec4(normalize(sun_slant.xy), 0.0, sun_slant.z) * span;
	}
	float casting = float(casts(edge, COLOR.r, vec3(size.xy, sun_slant.z), disc.x, disc.y));
#ifdef WALLS
	vec2 place = wallCorner(edge, VERTEX_ID % 6);
#else
	vec4 rays;
	vec3 behind;
	vec2 point;
	vec2 place = shadowCorner(edge, VERTEX_ID % 6, disc.x, size, rays, behind, point);
	edge_ends = edge;
	shadow_size = size;
	edge_rays = rays;
	behind_and_spared = vec4(behind, COLOR.b);
	point_and_face = vec4(point, inverse(axes) * (point - origin));
#endif
	VERTEX = drawn_at.xy + (casting > 0.0 ? place * drawn_at.z : vec2(0.0));
}

void fragment() {
#ifdef WALLS
	COLOR = vec4(0.0, 0.0, 0.0, 1.0);
#else
	float share = hiddenShare(edge_ends, shadow_size, edge_rays, behind_and_spared.xyz, point_and_face.xy);
	float face = behind_and_spared.w * textureLod(TEXTURE, point_and_face.zw, 0.0).r;
	COLOR = vec4(face > 0.5 ? 0.0 : share, 0.0, 0.0, 0.0);
#endif
}
