// lit(color) is a premultiplied colour under the light that falls on this pixel.
uniform vec3 uAmbient;
#ifdef MAP
uniform float uGain;
uniform sampler2D uMap;
uniform vec4 uMapLookup;
#endif
#ifdef SHARP_RELIEF
// What relief adds to the lights before they are softened, and in alpha the mean of those lights.
uniform sampler2D uRelief;
uniform vec4 uReliefLookup;
#endif
#ifdef BOUNCE
#include "bounce/bounced.glsl"
#endif

vec3 illumination() {
    vec3 light = uAmbient;
#ifdef MAP
    vec3 gathered = texture(uMap, gl_FragCoord.xy * uMapLookup.xy + uMapLookup.zw).rgb;
#ifdef SHARP_RELIEF
    vec4 change = texture(uRelief, gl_FragCoord.xy * uReliefLookup.xy + uReliefLookup.zw);
    float kept = min(dot(gathered, vec3(1.0 / 3.0)) / max(change.a, 1e-4), 1.0);
    gathered = max(gathered + kept * change.rgb, 0.0);
#endif
    light += uGain * gathered;
#endif
#ifdef BOUNCE
    light += bounced();
#endif
    return light;
}

vec4 lit(vec4 color) {
#ifdef PAST_WHITE
    return vec4(illumination() * color.rgb, color.a);
#else
    return vec4(min(illumination() * color.rgb, 1.0), color.a);
#endif
}
