#include "compose.glsl"
uniform sampler2D uImage;
uniform vec4 uLookup, uLimits;

void main() {
    emit(texture(uImage, clamp(gl_FragCoord.xy * uLookup.xy + uLookup.zw, uLimits.xy, uLimits.zw)));
}
