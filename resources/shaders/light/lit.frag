#include "compose.glsl"
#include "light/illumination.glsl"
uniform sampler2D uImage;
uniform ivec2 uImageShift;

void main() {
    emit(lit(texelFetch(uImage, ivec2(gl_FragCoord.xy) + uImageShift, 0)));
}
