// Taps crowd towards the origin, so each counts for the length that it stands for.
uniform vec2 uOrigin;
uniform float uRadius, uRatio;

vec4 apply() {
    vec2 away = fullSizePosition() - uOrigin;
    vec4 sum = vec4(0.0);
    float share = 1.0, total = 0.0;
    for (int i = 0; i < TAPS; i++) {
        sum += source(away * (share - 1.0)) * share;
        total += share;
        share *= uRatio;
    }
    return sum / total * step(max(abs(away.x), abs(away.y)), uRadius);
}
