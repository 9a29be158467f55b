// Nine texels along one axis, in five bilinear samples; or a TENT of 3×3 texels, in four.
#include "post/sampling.glsl"
#include "compose.glsl"
uniform vec2 uStep;

vec4 pair(vec2 offset) {
    return inputNear(offset) + inputNear(-offset);
}

void main() {
#ifdef TENT
    emit(0.25 * (pair(uStep) + pair(uStep * vec2(1.0, -1.0))));
#else
    emit(0.227027 * inputNear(vec2(0.0)) + 0.316216 * pair(1.384615 * uStep) + 0.070270 * pair(3.230769 * uStep));
#endif
}
