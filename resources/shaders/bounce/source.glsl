// A vertex shader's part in drawing one source for each instance, on the probes that it can see.
#include "canvas.glsl"
in vec2 aEye;
in vec4 aBounds;
in float aSlot;
flat out vec2 vEye;
flat out vec3 vColor;
// Where its row of depths begins, and in which channel.
flat out ivec2 vRow;
flat out vec4 vChannel;

// A lookup leads from cells to a picture's UV.
vec3 colorAt(sampler2D picture, vec4 lookup, vec2 place) {
    return textureLod(picture, place * lookup.xy + lookup.zw, 0.0).rgb;
}

void shine(vec3 color) {
    int slot = int(aSlot);
    vec2 corner = mix(aBounds.xy, aBounds.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = clipPosition(color == vec3(0.0) ? aBounds.xy : corner);
    vEye = aEye;
    vColor = color;
    vRow = ivec2(slot / 4 % 8 * 256, slot / 32);
    vChannel = vec4(equal(ivec4(slot % 4), ivec4(0, 1, 2, 3)));
}
