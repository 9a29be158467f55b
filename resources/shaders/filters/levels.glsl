uniform float uBlack, uWhite, uGamma, uOutputBlack, uOutputWhite;

vec4 apply() {
    vec4 color = source();
    float range = uWhite - uBlack;
    vec3 spread = clamp((straight(color) - uBlack) / (abs(range) < 1e-5 ? 1e-5 : range), 1e-30, 1.0);
    vec3 graded = uOutputBlack + (uOutputWhite - uOutputBlack) * pow(spread, vec3(1.0 / uGamma));
    return vec4(graded * color.a, color.a);
}
