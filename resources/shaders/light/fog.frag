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
#ifdef WISPS
uniform sampler2D uNoise;
uniform vec4 uToNoise, uNoiseOrigins;
uniform vec2 uNoiseWeights;
uniform float uBillow;
// From the grid to -1..1 across the region, and 1 over the part of that in which its ends fade.
uniform vec4 uAcross;

// From -1 where the fog parts to 1 where it gathers.
float wisps(vec2 grid) {
    vec2 place = mat2(uToNoise) * grid;
    vec2 both = vec2(texture(uNoise, place + uNoiseOrigins.xy).r, texture(uNoise, place + uNoiseOrigins.zw).r);
    return clamp(dot(2.0 * both - 1.0, uNoiseWeights), -1.0, 1.0);
}
#endif

void main() {
    vec3 grid = vec3(gridPosition(gl_FragCoord.xy), 1.0);
    float depth = dot(grid, uDepth);
#ifdef WISPS
    float gathered = wisps(grid.xy);
    depth += uBillow * gathered;
#endif
#ifdef ON_SCREEN
    depth = clamp(depth, 0.0, 1.0);
#endif
    float through = 1.0;
    for (int i = 0; i < BANDS; i++)
        through *= 1.0 - uBands[i].y * max(1.0 - abs(depth - uBands[i].x) * uBandSlope, 0.0);
    float alpha = 1.0 - through;
#ifdef WISPS
    // In place of multiplying the alpha, which could pass 1, this multiplies its odds.
    float odds = alpha * (1.0 + gathered) * (1.0 + gathered);
    alpha = odds / max(odds + through, 1e-6);
#ifndef ON_SCREEN
    alpha *= smoothstep(0.0, 1.0, (1.0 - abs(dot(grid, uAcross.xyz))) * uAcross.w);
#endif
#endif
    vec4 color = vec4(uColor, 1.0) * alpha;
#ifdef ON_SCREEN
    color = lit(color);
#endif
    emit(color);
}
