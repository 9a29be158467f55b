uniform vec4 uColor;
uniform float uAmount;

vec4 apply() {
    vec4 color = source();
    return vec4(mix(color.rgb, uColor.rgb * color.a, uAmount * uColor.a), color.a);
}
