// A patch of wall gives a probe its colour, by the share of the horizon that it takes up.
#include "bounce/sight.glsl"
flat in vec2 vHalfSpan;

// How far it shines on the wall's own face, so that the light has no step at the outline.
const float RIM = 2.5;

void main() {
    vec2 away = gridPosition(gl_FragCoord.xy) - vEye;
    float far = length(away), ahead = away.x * vHalfSpan.y - away.y * vHalfSpan.x;
    float angle = atan(2.0 * abs(ahead) + 1e-9, far * far - dot(vHalfSpan, vHalfSpan));
    float share = far / (ahead > 0.0 ? uReach : RIM), fade = max(1.0 - share * share, 0.0);
    fragColor = vec4(vColor * (angle / TAU * fade * fade * seen(sectorOf(away), far)), 0.0);
}
