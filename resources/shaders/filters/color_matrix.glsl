uniform mat4 uWeights;
uniform vec4 uOffset;

vec4 apply() {
    vec4 color = source();
    color = clamp(uWeights * vec4(straight(color), color.a) + uOffset, 0.0, 1.0);
    return vec4(color.rgb * color.a, color.a);
}
