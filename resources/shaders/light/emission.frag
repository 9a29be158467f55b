// What the colour that shines gains, on top of being lit, when its light becomes max(light, amount).
#include "compose.glsl"
#include "light/illumination.glsl"
uniform sampler2D uImage;
uniform vec4 uLookup;
uniform float uAmount;
#ifdef WEIGHTED
uniform sampler2D uWeighted;
uniform vec4 uWeightedLookup;
#endif

void main() {
    vec3 color = texture(uImage, gl_FragCoord.xy * uLookup.xy + uLookup.zw).rgb, own = color;
#ifdef WEIGHTED
    own = texture(uWeighted, gl_FragCoord.xy * uWeightedLookup.xy + uWeightedLookup.zw).rgb;
#endif
    emit(vec4(max(uAmount * own - illumination() * color, 0.0), 0.0));
}
