uniform float uThreshold;

vec4 apply() {
    vec4 color = source();
    return color * max(luma(straight(color)) - uThreshold, 0.0) / max(1.0 - uThreshold, 1e-4);
}
