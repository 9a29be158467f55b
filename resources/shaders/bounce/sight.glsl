// A fragment shader's part in drawing a source. Lengths are in cells.
#include "canvas.glsl"
flat in vec2 vEye;
flat in vec3 vColor;
flat in ivec2 vRow;
flat in vec4 vChannel;
uniform sampler2D uDepths;
uniform float uReach;
out vec4 fragColor;

const float TAU = 6.2831853;
const float SECTORS_IN_RADIAN = 256.0 / TAU;

// The sector of a probe that lies this far away from the eye, with its fraction.
float sectorOf(vec2 away) {
    return atan(away.y, away.x + 1e-6) * SECTORS_IN_RADIAN + 128.0;
}

// 1 if the source sees this far in a sector, and else 0.
float seen(float sector, float far) {
    vec4 depths = texelFetch(uDepths, vRow + ivec2(int(sector + 256.0) & 255, 0), 0);
    return float(far < dot(depths, vChannel) * uReach);
}
