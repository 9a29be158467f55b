// The mean of each square of SAMPLES by SAMPLES texels.
uniform sampler2D uSamples;
out vec4 result;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(uSamples, 0)), first = floor(gl_FragCoord.xy) * float(SAMPLES) + 0.5;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES * SAMPLES; i++)
        sum += texture(uSamples, (first + vec2(i % SAMPLES, i / SAMPLES)) * texel);
    result = sum / float(SAMPLES * SAMPLES);
}
