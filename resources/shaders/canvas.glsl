// The grid position of the target's top left corner, and its size.
uniform vec4 uCanvas;

// Snapping comes before the shift, so a shape covers the same pixels wherever the target lies.
vec4 clipPosition(vec2 grid) {
    vec2 unit = (round(grid * 256.0) / 256.0 - uCanvas.xy) / uCanvas.zw;
    return vec4(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0);
}

// From gl_FragCoord.xy.
vec2 gridPosition(vec2 fragment) {
    return uCanvas.xy + vec2(fragment.x, uCanvas.w - fragment.y);
}
