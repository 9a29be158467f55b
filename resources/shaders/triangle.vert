#include "canvas.glsl"
#include "plane.glsl"
#include "nearest.glsl"
in vec2 aPosition, aUv;
in vec4 aColor;
uniform vec4 uTint, uRegion;
uniform vec2 uNudge;
uniform float uPage;
out vec2 vUv;
out vec4 vColor;
flat out float vPage;
#ifdef LOCAL_UV
out vec2 vLocal;
flat out vec4 vRegion;
#endif
#ifdef RIM
in vec3 aInward;
in vec2 aAlong;
out vec3 vInward;
#endif

void main() {
    vec2 position = onGrid(aPosition);
#ifdef RIM
    vec2 along = mat2(uAxes) * aAlong * sign(determinant(mat2(uAxes)));
    position += vec2(along.y, -along.x) / max(length(along), 1e-20);
    vInward = aInward;
#endif
    gl_Position = clipPosition(uNudge.x > 0.0 ? offCentre(position) : position);
    vUv = mix(uRegion.xy, uRegion.zw, aUv) + uNudge;
    vPage = uPage;
    vColor = aColor * uTint;
#ifdef LOCAL_UV
    vLocal = aUv;
    vRegion = uRegion;
#endif
}
