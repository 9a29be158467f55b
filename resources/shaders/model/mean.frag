// The mean of each square of SAMPLES by SAMPLES texels.
uniform sampler2D uSamples;
out vec4 result;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * SAMPLES;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES * SAMPLES; i++)
        sum += texelFetch(uSamples, first + ivec2(i % SAMPLES, i / SAMPLES), 0);
    result = sum / float(SAMPLES * SAMPLES);
}
