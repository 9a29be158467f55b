// A quad whose picture lies within a circle, as one upright point around that circle.
#include "canvas.glsl"
#include "plane.glsl"
in vec4 aAxes, aRegion, aColor;
in vec2 aOrigin;
in float aPage, aRadius;
uniform vec4 uTint;
flat out vec4 vToUnit, vPlace;
flat out float vPage;
#ifdef TINTED
flat out vec4 vColor;
#endif

void main() {
    mat2 axes = mat2(uAxes) * mat2(aAxes), rows = transpose(axes);
    vec2 middle = onGrid(aOrigin + 0.5 * (aAxes.xy + aAxes.zw));
    gl_Position = clipPosition(middle);
    gl_PointSize = 2.0 * aRadius * max(length(rows[0]), length(rows[1]));
    mat2 toUnit = inverse(axes) * gl_PointSize;
    vToUnit = vec4(toUnit[0], toUnit[1]);
    vPlace = vec4(aRegion.xy, aRegion.zw - aRegion.xy);
    vPage = aPage;
#ifdef TINTED
    vColor = aColor * uTint;
#endif
}
