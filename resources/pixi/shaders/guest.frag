// The normals of a game's sprite, from a map as artists save it: red is right, and green is up.
#include "picture.glsl"
#include "compose.glsl"
uniform sampler2D uNormalMap;
uniform float uGloss, uGreen;

void main() {
    vec4 map = texture(uNormalMap, vUv);
    vec3 normal = 255.0 * map.rgb - 128.0 * map.a;
    vec2 tilt = normal.xy * vec2(1.0, uGreen) / max(length(normal), 1e-6);
    emit(asDrawn(vec4((128.0 + 127.0 * tilt) / 255.0, uGloss, 1.0) * texture(uPicture, vUv).a) * vColor.a);
}
