uniform float uIntensity;

vec4 apply() {
    vec4 original = source(), light = shine() * uIntensity;
    float alpha = clamp(original.a + light.a * (1.0 - original.a), 0.0, 1.0);
    return vec4(min(original.rgb + light.rgb, alpha), alpha);
}
