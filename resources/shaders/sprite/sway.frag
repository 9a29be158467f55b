#include "picture.glsl"
#include "compose.glsl"
uniform float uFoot;
#ifdef VERTEX_COLORS
// A mesh cannot grow to make room, so it stands still.
const float vLean = 0.0;
#else
flat in float vLean;
#endif

void main() {
    // 0 at the foot, and 1 at the edge that is furthest from it.
    float height = max((vLocal.y - uFoot) / (uFoot < 0.5 ? 1.0 - uFoot : -uFoot), 0.0);
    float across = vLocal.x - vLean * height * height;
    vec4 color = picture(vec2(across, vLocal.y)) * vColor;
#ifndef VERTEX_COLORS
    float pixel = length(vec2(dFdx(vLocal.x), dFdy(vLocal.x)));
    color *= clamp(min(across, 1.0 - across) / pixel + 0.5, 0.0, 1.0);
#endif
    emit(color);
}
