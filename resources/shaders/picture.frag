#include "picture.glsl"
#include "compose.glsl"

void main() {
#ifdef LOCAL_UV
    vec4 color = picture(vLocal);
#else
    vec4 color = texel(vUv);
#endif
#ifdef SPARE_CLEAR
    if (color.a < 0.002) discard;
#endif
    emit(color * vColor);
}
