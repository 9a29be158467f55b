#include "picture.glsl"
#include "compose.glsl"
uniform float uAmount;
uniform vec4 uColor;

void main() {
    vec4 pixel = picture(vLocal), color = pixel * vColor;
    emit(vec4(mix(color.rgb, uColor.rgb * color.a, uAmount * uColor.a * pixel.a), color.a));
}
