// Emission spreads over a circle that grows with the distance, and fades out at the reach.
#include "bounce/sight.glsl"
flat in vec2 vCentre;

// A hard shadow would show the lattice as stairs. It is softened outwards only, so nothing leaks.
float softlySeen(vec2 away) {
    float sector = sectorOf(away), far = length(away), cell = SECTORS_IN_RADIAN / max(far, 2.0);
    vec4 beside = vec4(
        seen(sector - 0.25 * cell, far), seen(sector + 0.25 * cell, far),
        seen(sector - 0.6 * cell, far), seen(sector + 0.6 * cell, far));
    beside = mix(vec4(0.45, 0.45, 0.7, 0.7), vec4(1.0), beside);
    return seen(sector, far) * beside.x * beside.y * beside.z * beside.w;
}

void main() {
    vec2 away = gridPosition(gl_FragCoord.xy) - vEye, from = away - vCentre;
    float far = sqrt(dot(from, from) + 1.0), fade = max(1.0 - far / uReach, 0.0);
    fragColor = vec4(vColor * (fade * fade * softlySeen(away) / (TAU * far)), 0.0);
}
