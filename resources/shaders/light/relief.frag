// A twin's normals. With no red in its colour, a quad has its own art, and lies flat.
#include "picture.glsl"
#include "compose.glsl"

void main() {
    vec4 normal = texel(vUv);
    emit((vColor.r > 0.0 ? normal : vec4(0.5, 0.5, 0.0, 1.0) * normal.a) * vColor.a);
}
