// The grid position of the target's top left corner, and its size.
uniform vec4 uCanvas;
// The grid position of the viewport's top left corner, and 2 over its side.
uniform vec3 uViewport;

// Snapping comes before the shift, so a shape covers the same pixels wherever the target lies.
vec4 clipPosition(vec2 grid) {
    vec2 across = (round(grid * 256.0) / 256.0 - uViewport.xy) * uViewport.z;
    return vec4(across.x - 1.0, 1.0 - across.y, 0.0, 1.0);
}

// From gl_FragCoord.xy.
vec2 gridPosition(vec2 fragment) {
    return uCanvas.xy + vec2(fragment.x, uCanvas.w - fragment.y);
}
