// All bands of a fog in one pass: they have one colour, so only their alphas need composing.
#include "canvas.glsl"
#include "compose.glsl"
#include "light/illumination.glsl"
// The centre and the peak alpha of each.
uniform vec2 uBands[BANDS];
// 1 over half a band's height.
uniform float uBandSlope;
// From the grid to the depth in the fog's region: 0 at its top and 1 at its foot.
uniform vec3 uDepth;
uniform vec3 uColor;

void main() {
    float depth = dot(vec3(gridPosition(gl_FragCoord.xy), 1.0), uDepth);
#ifdef ON_SCREEN
    depth = clamp(depth, 0.0, 1.0);
#endif
    float through = 1.0;
    for (int i = 0; i < BANDS; i++)
        through *= 1.0 - uBands[i].y * max(1.0 - abs(depth - uBands[i].x) * uBandSlope, 0.0);
    vec4 color = vec4(uColor, 1.0) * (1.0 - through);
#ifdef ON_SCREEN
    color = lit(color);
#endif
    emit(color);
}
