// Stretches each edge into its shadow. COLOR holds the strength, the length and the cull mode.
// With any culling, only the edges at which a ray leaves a clockwise outline cast one.
shader_type canvas_item;
render_mode unshaded, world_vertex_coords;

uniform vec2 direction;

void vertex() {
	vec2 edge = (MODEL_MATRIX * vec4(UV, 0.0, 0.0)).xy;
	float side = edge.y * direction.x - edge.x * direction.y;
	bool casts = COLOR.b < 0.5 || side * determinant(MODEL_MATRIX) > 0.0;
	VERTEX += direction * COLOR.g * float(casts && length(UV) > 1.5);
	COLOR = vec4(COLOR.r, 0.0, 0.0, 1.0);
}
