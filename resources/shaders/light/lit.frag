#include "compose.glsl"
#include "light/illumination.glsl"
uniform sampler2D uImage;
uniform vec4 uLookup;

void main() {
    emit(lit(texture(uImage, gl_FragCoord.xy * uLookup.xy + uLookup.zw)));
}
