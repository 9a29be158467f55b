uniform vec4 uToDisc;
uniform vec3 uColor;
uniform vec2 uOrigin;
uniform float uStreaks, uPhase;

// From -1 to 1, around the origin.
float streaks(float angle) {
    float bend = sin(5.0 * angle + uPhase);
    return 0.45 * sin(13.0 * angle + 1.5 * bend) + 0.35 * sin(29.0 * angle - uPhase + bend)
        + 0.2 * sin(59.0 * angle + 2.0 * uPhase);
}

vec4 apply() {
    vec2 away = mat2(uToDisc) * (fullSizePosition() - uOrigin);
    float far = length(away), power = 1.0 - smoothstep(0.0, 1.0, far);
    power *= 1.0 + uStreaks * smoothstep(0.02, 0.2, far) * streaks(atan(away.y, away.x + 1e-9));
    vec3 light = 1.0 - exp(-source().rgb * uColor * power);
    return vec4(light, max(light.r, max(light.g, light.b)));
}
