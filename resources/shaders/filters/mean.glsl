uniform vec2 uGap;

vec4 apply() {
    vec4 sum = vec4(0.0);
    for (int y = 0; y < DOWN; y++)
        for (int x = 0; x < ACROSS; x++)
            sum += source((vec2(x, y) - vec2(ACROSS - 1, DOWN - 1) / 2.0) * uGap);
    return sum / float(ACROSS * DOWN);
}
