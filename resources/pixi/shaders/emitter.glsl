// Follows a compiled emitter, and goes with picture.frag.
#include "canvas.glsl"
#include "plane.glsl"
uniform vec4 uTint;
out vec2 vUv;
flat out float vPage;
flat out vec4 vColor;

void main() {
    vec4 color;
    vUv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = clipPosition(onGrid(place(gl_InstanceID, vUv, color)));
    vColor = color * uTint;
    vPage = 0.0;
}
