#include "picture.glsl"
#include "compose.glsl"
#include "noise.glsl"
uniform float uThreshold, uScale;
uniform vec4 uColor;

void main() {
    // The nudge settles a pixel whose centre lies between two cells.
    float chance = noise(ivec3(uScale * clamp(vLocal, 0.0, 1.0) + 1.0 / 256.0, 0));
    // The picture may take derivatives, which are undefined once a neighbour is discarded.
    vec4 color = picture(vLocal) * vColor;
    if (chance < uThreshold) discard;
    float kept = smoothstep(uThreshold, uThreshold + 0.12, chance);
    emit(vec4(mix(color.rgb, uColor.rgb * color.a, (1.0 - kept) * uColor.a), color.a));
}
