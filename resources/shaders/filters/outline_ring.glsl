uniform vec2 uRing;

vec4 apply() {
    float alpha = source().a;
    for (int i = 0; i < 16; i++) {
        float angle = float(i) * radians(22.5);
        alpha = max(alpha, source(vec2(cos(angle), sin(angle)) * uRing).a);
    }
    return vec4(alpha);
}
