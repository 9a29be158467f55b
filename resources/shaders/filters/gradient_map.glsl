uniform sampler2D uRamp;
uniform float uAmount;

vec4 apply() {
    vec4 color = source();
    vec4 mapped = texture(uRamp, vec2((luma(straight(color)) * float(RAMP - 1) + 0.5) / float(RAMP), 0.5));
    return mix(color, vec4(mapped.rgb, 1.0) * mapped.a * color.a, uAmount);
}
