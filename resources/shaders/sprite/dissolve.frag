#include "picture.glsl"
#include "compose.glsl"
uniform float uThreshold, uScale;
uniform vec4 uColor;

// In 0..1, without 1. Whole numbers make it the same on every GPU.
float noiseAt(uvec2 cell) {
    uint bits = cell.x * 0x9E3779B1u + cell.y * 0x85EBCA77u + 0x165667B1u;
    bits = (bits ^ bits >> 16) * 0x7FEB352Du;
    bits = (bits ^ bits >> 15) * 0x846CA68Bu;
    return float(bits >> 8) / 16777216.0;
}

void main() {
    // The nudge settles a pixel whose centre lies between two cells.
    float noise = noiseAt(uvec2(uScale * clamp(vLocal, 0.0, 1.0) + 1.0 / 256.0));
    if (noise < uThreshold) discard;
    vec4 color = picture(vLocal) * vColor;
    float kept = smoothstep(uThreshold, uThreshold + 0.12, noise);
    emit(vec4(mix(color.rgb, uColor.rgb * color.a, (1.0 - kept) * uColor.a), color.a));
}
