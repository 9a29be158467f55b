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

void main() {
    vec2 position = onGrid(aPosition);
    gl_Position = clipPosition(uNudge.x > 0.0 ? offCentre(position) : position);
    vUv = mix(uRegion.xy, uRegion.zw, aUv) + uNudge;
    vPage = uPage;
    vColor = aColor * uTint;
#ifdef LOCAL_UV
    vLocal = aUv;
    vRegion = uRegion;
#endif
}
