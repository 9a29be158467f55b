#include "picture.glsl"
#include "compose.glsl"
uniform float uOffset;

void main() {
    vec4 color = picture(vLocal);
    vec2 aside = vec2(uOffset, 0.0);
    color.rb = min(vec2(picture(vLocal + aside).r, picture(vLocal - aside).b), color.a);
    emit(color * vColor);
}
