uniform vec2 blur_way;
uniform float blur_radius;

void fragment() {
	COLOR = softened(UV, blur_way, blur_radius);
}
