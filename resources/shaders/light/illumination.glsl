// lit(color) is a premultiplied colour under the light that falls on this pixel.
uniform vec3 uAmbient;
uniform float uGain;
uniform sampler2D uMap;
uniform ivec2 uMapShift;
uniform vec4 uMapLookup;

vec4 lit(vec4 color) {
    vec3 light = uAmbient;
#if defined(MAP)
    light += uGain * texelFetch(uMap, ivec2(gl_FragCoord.xy) + uMapShift, 0).rgb;
#elif defined(COARSE_MAP)
    light += uGain * texture(uMap, gl_FragCoord.xy * uMapLookup.xy + uMapLookup.zw).rgb;
#endif
    return vec4(min(light * color.rgb, 1.0), color.a);
}
