// One textured parallelogram for each instance.
#include "canvas.glsl"
#include "plane.glsl"
in vec4 aAxes, aRegion, aColor;
in vec2 aOrigin;
in float aPage;
uniform vec4 uTint;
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

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = clipPosition(onGrid(aOrigin + aAxes.xy * corner.x + aAxes.zw * corner.y));
    vUv = mix(aRegion.xy, aRegion.zw, corner) + uNudge;
    vPage = aPage;
#ifdef TINTED
    vColor = aColor * uTint;
#endif
#ifdef LOCAL_UV
    vLocal = corner;
    vRegion = aRegion;
#endif
}
