// Nine texels along one axis, in five bilinear samples.
#include "post/sampling.glsl"
uniform vec2 uStep;
out vec4 fragColor;

vec4 pair(float distance) {
    return inputNear(uStep * distance) + inputNear(-uStep * distance);
}

void main() {
    fragColor = 0.227027 * inputNear(vec2(0.0)) + 0.316216 * pair(1.384615) + 0.070270 * pair(3.230769);
}
