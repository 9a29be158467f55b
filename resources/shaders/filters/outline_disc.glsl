// The largest alpha within a disc, whose rim is one texel soft.
uniform vec2 uUnit;
uniform float uRadius;

vec4 apply() {
    float alpha = 0.0;
    for (int y = -FAR; y <= FAR; y++)
        for (int x = -FAR; x <= FAR; x++) {
            float within = clamp(uRadius + 1.0 - length(vec2(x, y)), 0.0, 1.0);
            alpha = max(alpha, source(vec2(x, y) * uUnit).a * within);
        }
    return vec4(alpha);
}
