// The four probes around a pixel. They go by whether their column and row are even, so that two
// shaders which round a pixel into different cells still agree on the probes that count.
#include "canvas.glsl"
// From the grid to cells.
uniform vec4 uToCells;
uniform vec2 uCellShift;

vec2 pixelInCells() {
    return mat2(uToCells) * gridPosition(gl_FragCoord.xy) + uCellShift;
}

// The middles of the nearest even column and row, and of the nearest odd ones.
vec4 probesAround(vec2 place) {
    return vec4(2.0 * floor(place / 2.0 + 0.25) + 0.5, 2.0 * floor(place / 2.0 - 0.25) + 1.5);
}
