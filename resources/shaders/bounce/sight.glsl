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

// 1 if the source sees the probe that lies this far away from its eye, and else 0.
float seen(vec2 away) {
    int sector = int(atan(away.y, away.x + 1e-6) * (256.0 / TAU) + 128.0) & 255;
    float depth = dot(texelFetch(uDepths, vRow + ivec2(sector, 0), 0), vChannel) * uReach;
    return float(dot(away, away) < depth * depth);
}
