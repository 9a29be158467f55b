// A picture, as far as a mask covers it; or with INVERTED, as far as it does not.
#include "compose.glsl"
uniform sampler2D uImage, uMask;
uniform vec4 uLookup, uMaskLookup;

void main() {
    float kept = texture(uMask, gl_FragCoord.xy * uMaskLookup.xy + uMaskLookup.zw).a;
#ifdef INVERTED
    kept = 1.0 - kept;
#endif
    emit(texture(uImage, gl_FragCoord.xy * uLookup.xy + uLookup.zw) * kept);
}
