#include "bounce/bounced.glsl"
out vec4 fragColor;

void main() {
    fragColor = vec4(bounced(), 1.0);
}
