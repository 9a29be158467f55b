// Keeps what is brighter than the threshold, with a soft knee.
#include "post/sampling.glsl"
uniform float uThreshold;
uniform vec2 uStep;
out vec4 fragColor;
const float KNEE = 0.35;

void main() {
    vec3 color = vec3(0.0);
    for (int row = 0; row < TAPS; row++)
        for (int column = 0; column < TAPS; column++)
            color += inputNear((vec2(column, row) - float(TAPS - 1) / 2.0) * uStep).rgb;
    color /= float(TAPS * TAPS);
    float peak = max(color.r, max(color.g, color.b));
    float soft = clamp(peak - uThreshold + KNEE, 0.0, 2.0 * KNEE);
    fragColor = vec4(color * max(soft * soft / (4.0 * KNEE), peak - uThreshold) / max(peak, 1e-4), 1.0);
}
