// For each blocker, the pixels that may have a probe at it or on its other side.
#include "canvas.glsl"
in vec4 aEdge;
// From cells to the grid.
uniform vec4 uFromCells;
uniform vec2 uGridShift;
flat out vec4 vEdge;

void main() {
    vec2 along = 2.0 * normalize(aEdge.zw - aEdge.xy), left = vec2(along.y, -along.x);
    vec2 end = gl_VertexID < 2 ? aEdge.xy - along : aEdge.zw + along;
    end += left * ((gl_VertexID & 1) == 1 ? 1.0 : -1.0);
    gl_Position = clipPosition(mat2(uFromCells) * end + uGridShift);
    vEdge = aEdge;
}
