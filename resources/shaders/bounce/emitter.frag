// Emission spreads over a circle that grows with the distance, and fades out at the reach.
#include "bounce/sight.glsl"
flat in vec2 vCentre;

void main() {
    vec2 away = gridPosition(gl_FragCoord.xy) - vEye, from = away - vCentre;
    float distance = sqrt(dot(from, from) + 1.0), fade = max(1.0 - distance / uReach, 0.0);
    fragColor = vec4(vColor * (fade * fade * seen(away) / (TAU * distance)), 0.0);
}
