// Keeps what is brighter than the threshold, with a soft knee: the mean of TEXELS × TEXELS texels.
// With TEXELS 0, a texel is so small in the input that one sample covers it.
#include "post/sampling.glsl"
#include "compose.glsl"
uniform float uThreshold, uExposure, uHeadroom;
// One texel of the stage.
uniform vec2 uStep;
const float KNEE = 0.35;

// The mean of 2×2 stage texels.
vec3 block(int column, int row) {
    vec2 middle = 2.0 * vec2(column, row) - float(TEXELS);
    vec3 sum = vec3(0.0);
    for (int y = 0; y < SAMPLES; y++)
        for (int x = 0; x < SAMPLES; x++)
            sum += inputNear((middle + (2.0 * vec2(x, y) + 1.0) / float(SAMPLES) - 1.0) * uStep).rgb;
    return sum / float(SAMPLES * SAMPLES);
}

vec3 bright(vec3 blocks) {
    vec3 color = 0.25 * uExposure * blocks;
    float peak = max(color.r, max(color.g, color.b));
    float soft = clamp(peak - uThreshold + KNEE, 0.0, 2.0 * KNEE);
    return color * max(soft * soft / (4.0 * KNEE), peak - uThreshold) / max(peak, 1e-4);
}

void main() {
#if TEXELS == 0
    vec3 color = bright(4.0 * inputNear(vec2(0.0)).rgb);
#else
    vec3 a = block(0, 0), b = block(1, 0), d = block(0, 1), e = block(1, 1);
    vec3 color = bright(a + b + d + e);
#endif
#if TEXELS == 2
    vec3 c = block(2, 0), f = block(2, 1), g = block(0, 2), h = block(1, 2), i = block(2, 2);
    color = 0.25 * (color + bright(b + c + e + f) + bright(d + e + g + h) + bright(e + f + h + i));
#endif
    emit(vec4(color / uHeadroom, 1.0));
}
