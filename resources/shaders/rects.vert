// One rectangle for each instance: left, top, right, bottom.
#include "canvas.glsl"
#include "plane.glsl"
in vec4 aRect;

void main() {
    vec2 corner = vec2((gl_VertexID & 1) == 0 ? aRect.x : aRect.z, gl_VertexID < 2 ? aRect.y : aRect.w);
    gl_Position = clipPosition(onGrid(corner));
}
