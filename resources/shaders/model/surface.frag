// A model's COLOR, its GLOW or COVERAGE alone, or its NORMALS as a twin holds them. All are premultiplied.
in vec4 vColor;
in vec3 vNormal;
in vec2 vUv, vGlowUv;
uniform sampler2D uMap, uGlowMap;
uniform ivec2 uMapWrap, uGlowMapWrap;
uniform vec3 uGlow;
uniform float uCutoff, uShading;
out vec4 result;

// With a z of 1, so that a face towards the viewer keeps its colour.
const vec3 TO_LIGHT = vec3(-0.4, 0.6, 1.0);

vec3 toLinear(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

vec3 toSrgb(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

// For each axis, `wrap` is 0 to repeat, 1 to clamp or 2 to mirror. The sampler repeats.
vec4 lookUp(sampler2D map, vec2 uv, ivec2 wrap) {
    vec2 edge = 0.5 / vec2(textureSize(map, 0));
    uv = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), equal(wrap, ivec2(2)));
    vec4 texel = texture(map, mix(clamp(uv, edge, 1.0 - edge), uv, equal(wrap, ivec2(0))));
    return vec4(toLinear(texel.rgb), texel.a);
}

void main() {
    vec4 color = vColor;
#ifdef MAP
    color *= lookUp(uMap, vUv, uMapWrap);
#endif
#ifdef CUT
    if (color.a < uCutoff) discard;
#endif
    vec3 glow = uGlow;
#ifdef GLOW_MAP
    glow *= lookUp(uGlowMap, vGlowUv, uGlowMapWrap).rgb;
#endif
#ifdef UNLIT
    vec3 normal = vec3(0.0, 0.0, 1.0);
#else
    vec3 normal = vNormal / max(length(vNormal), 1e-20) * (gl_FrontFacing ? 1.0 : -1.0);
#endif

#if defined(NORMALS)
    result = vec4((128.0 + vec2(127.0, -127.0) * normal.xy) / 255.0, 0.0, 1.0);
#elif defined(COVERAGE)
    result = vec4(1.0);
#elif defined(GLOW)
    result = vec4(toSrgb(glow), 1.0);
#else
    float light = mix(1.0, max(dot(normal, TO_LIGHT), 0.0), uShading);
    result = vec4(toSrgb(color.rgb * light + glow), 1.0);
#endif
#ifdef BLENDED
    result *= clamp(color.a, 0.0, 1.0);
#endif
}
