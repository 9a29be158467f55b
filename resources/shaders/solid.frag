#include "compose.glsl"
uniform vec4 uColor;

void main() {
    emit(uColor);
}
