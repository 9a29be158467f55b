uniform sampler2D uTable;
uniform float uAmount;

vec4 entry(float value) { return texelFetch(uTable, ivec2(value * float(ENTRIES - 1) + 0.5, 0), 0); }

vec4 apply() {
    vec4 color = source();
    vec3 given = clamp(straight(color), 0.0, 1.0);
    vec3 graded = vec3(entry(given.r).r, entry(given.g).g, entry(given.b).b);
    return vec4(mix(color.rgb, graded * color.a, uAmount), color.a);
}
