// A line two texels thick for each instance.
#include "canvas.glsl"
in vec4 aEdge;

void main() {
    vec2 along = normalize(aEdge.zw - aEdge.xy);
    vec2 end = gl_VertexID < 2 ? aEdge.xy - along : aEdge.zw + along;
    gl_Position = clipPosition(end + vec2(-along.y, along.x) * ((gl_VertexID & 1) == 1 ? 1.0 : -1.0));
}
