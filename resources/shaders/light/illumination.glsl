// lit(color) is a premultiplied colour under the light that falls on this pixel.
uniform vec3 uAmbient;
#ifdef MAP
uniform float uGain;
uniform sampler2D uMap;
uniform vec4 uMapLookup;
#endif

vec4 lit(vec4 color) {
    vec3 light = uAmbient;
#ifdef MAP
    light += uGain * texture(uMap, gl_FragCoord.xy * uMapLookup.xy + uMapLookup.zw).rgb;
#endif
    return vec4(min(light * color.rgb, 1.0), color.a);
}
