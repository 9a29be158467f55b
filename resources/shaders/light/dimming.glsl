// In place of compose.glsl: the colour is multiplied by uEmitted, and still covers as much.
#include "compose.glsl"
uniform float uEmitted;
#define emit(color) emit((color) * vec4(vec3(uEmitted), 1.0))
