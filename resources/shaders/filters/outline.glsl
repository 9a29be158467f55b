uniform vec4 uColor;
uniform bool uKnockout;

vec4 apply() {
    vec4 object = source();
    vec4 line = vec4(uColor.rgb, 1.0) * uColor.a * max(grown().a - object.a, 0.0);
    return uKnockout ? line : line + object;
}
