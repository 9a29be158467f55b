// A patch of wall gives a probe its colour, by the share of the horizon that it takes up.
#include "bounce/sight.glsl"
flat in vec2 vHalfSpan;

void main() {
    vec2 away = gridPosition(gl_FragCoord.xy) - vEye;
    float ahead = max(away.x * vHalfSpan.y - away.y * vHalfSpan.x, 1e-9);
    float angle = atan(2.0 * ahead, dot(away, away) - dot(vHalfSpan, vHalfSpan));
    float fade = max(1.0 - dot(away, away) / (uReach * uReach), 0.0);
    fragColor = vec4(vColor * (angle / TAU * fade * fade * seen(away)), 0.0);
}
