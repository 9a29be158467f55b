#include "compose.glsl"
uniform sampler2D uImage;
uniform ivec2 uImageShift;

void main() {
    emit(texelFetch(uImage, ivec2(gl_FragCoord.xy) + uImageShift, 0));
}
