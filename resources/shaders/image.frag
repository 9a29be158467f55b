#include "compose.glsl"
uniform sampler2D uImage;
uniform vec4 uLookup;

void main() {
    emit(texture(uImage, gl_FragCoord.xy * uLookup.xy + uLookup.zw));
}
