// A per-pixel step, applied to a quad while it is drawn.
#include "picture.glsl"
#include "compose.glsl"
#include "blend_modes.glsl"

vec4 source() { return texel(vUv) * vColor; }

STEP

void main() { emit(apply()); }
