// What every step of a filter can use. Offsets are in pixels of the full-size grid.
#include "canvas.glsl"
#include "compose.glsl"
#include "blend_modes.glsl"
uniform vec2 uStageScale, uSceneOrigin;
uniform vec4 uSceneAxes;
// gl_FragCoord.xy, moved while a fused step is worked out at an offset.
vec2 fragment;

vec2 fullSizePosition() { return gridPosition(fragment) / uStageScale; }
vec2 onGrid(vec2 sceneOffset) { return mat2(uSceneAxes) * sceneOffset; }
vec2 scenePosition() { return inverse(mat2(uSceneAxes)) * (fullSizePosition() - uSceneOrigin); }
float luma(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// A bounded picture ends in clear texels, and its texture holds anything beyond them.
#ifdef BOUNDED
#define LIMITED(uv, limits) clamp(uv, limits.xy, limits.zw)
#else
#define LIMITED(uv, limits) uv
#endif
