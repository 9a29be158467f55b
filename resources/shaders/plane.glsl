// An affine map onto the canvas's grid.
uniform vec4 uAxes;
uniform vec2 uOrigin;

vec2 onGrid(vec2 point) {
    return uAxes.xy * point.x + uAxes.zw * point.y + uOrigin;
}
