#include "picture.glsl"
#include "compose.glsl"
uniform float uAmplitude, uFrequency, uPhase;

void main() {
    emit(picture(vLocal + vec2(uAmplitude * sin(uFrequency * vLocal.y + uPhase), 0.0)) * vColor);
}
