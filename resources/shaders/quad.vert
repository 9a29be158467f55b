// One textured parallelogram for each instance.
#include "canvas.glsl"
#include "plane.glsl"
#include "nearest.glsl"
in vec4 aAxes, aRegion, aColor;
in vec2 aOrigin;
in float aPage, aRadius;
uniform vec4 uTint;
// Zero with linear sampling.
uniform vec2 uNudge;
out vec2 vUv;
flat out float vPage;
#ifdef TINTED
flat out vec4 vColor;
#endif
#ifdef LOCAL_UV
out vec2 vLocal;
flat out vec4 vRegion;
#endif
#ifdef FORMS
out vec4 vEdges;
flat out float vForm;
#endif

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 reach = corner;
    mat2 axes = mat2(uAxes) * mat2(aAxes);
    vec2 sides = max(vec2(length(axes[0]), length(axes[1])), 1e-9);
#ifdef FORMS
    // A form's quad grows by a pixel, and its fragments measure their way to its edges in pixels.
    vec2 size = abs(determinant(axes)) / sides.yx;
    if (aRadius < 0.0) reach += (2.0 * corner - 1.0) / sides;
    vEdges = vec4(reach, 1.0 - reach) * size.xyxy;
    vForm = aRadius;
#endif
    vec2 position = onGrid(aOrigin + aAxes.xy * reach.x + aAxes.zw * reach.y);
    gl_Position = clipPosition(uNudge.x > 0.0 && aRadius >= 0.0 ? offCentre(position) : position);
    vec2 uvPerPixel = abs(aRegion.zw - aRegion.xy) / sides;
    // The picture of a form stays where it is as its quad grows, unless that is a hairline.
    vUv = mix(aRegion.xy, aRegion.zw, mix(corner, reach, step(2.0, sides))) + min(uNudge, uvPerPixel * CLEARANCE / 2.0);
    vPage = aPage;
#ifdef TINTED
    vColor = aColor * uTint;
#endif
#ifdef LOCAL_UV
    vLocal = corner;
    vRegion = aRegion;
#endif
}
