// One period of a repeating layer, again and again. A pixel is the mean of what it covers.
#include "canvas.glsl"
#include "plane.glsl"
#include "compose.glsl"
uniform sampler2D uPeriod;
// In UV: what a pixel covers, or zero where texels and pixels are the same.
uniform vec2 uPixel;
uniform bool uInverted;

void main() {
    vec2 uv = fract(onGrid(gridPosition(gl_FragCoord.xy)));
    vec4 sum = vec4(0.0);
    for (int y = 0; y < TAPS; y++)
        for (int x = 0; x < TAPS; x++)
            sum += texture(uPeriod, uv + ((vec2(x, y) + 0.5) / float(TAPS) - 0.5) * uPixel);
    sum /= float(TAPS * TAPS);
    emit(uInverted ? 1.0 - sum : sum);
}
