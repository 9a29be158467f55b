// What a fragment of a quad or triangle knows: its picture, and vColor to tint it with.
#ifdef POINTS
// From the point's square to the picture's unit square; and that picture's corner and size.
flat in vec4 vToUnit, vPlace;
vec2 pointUv() {
    return vPlace.xy + vPlace.zw * clamp(mat2(vToUnit) * (gl_PointCoord - 0.5) + 0.5, 0.0, 1.0);
}
#define vUv pointUv()
#else
in vec2 vUv;
#endif
flat in float vPage;
#if defined(VERTEX_COLORS)
in vec4 vColor;
#elif defined(TINTED)
flat in vec4 vColor;
#else
const vec4 vColor = vec4(1.0);
#endif

#ifdef FORMS
// The distances to the left, top, right and bottom edges; and -1 for a rectangle, -2 for an ellipse.
in vec4 vEdges;
flat in float vForm;

float coverage() {
    vec2 spans = max(min(vEdges.xy, 0.5) + min(vEdges.zw, 0.5), 0.0);
    vec2 radii = max(0.5 * (vEdges.xy + vEdges.zw), 1e-4), unit = (vEdges.xy - radii) / radii;
    float away = max(length(unit), 1e-4), inside = (1.0 - away) * away / max(length(unit / radii), 1e-9);
    // That estimate of the distance fails in the very middle, where the shorter radius is right.
    inside = away < 0.01 ? min(radii.x, radii.y) : inside;
    float box = spans.x * spans.y;
    return vForm >= 0.0 ? 1.0 : vForm > -1.5 ? box : min(clamp(inside + 0.5, 0.0, 1.0), box);
}
#elif defined(RIM)
// Each is 0 along an outer edge of a mesh, and grows inwards.
in vec3 vInward;

float coverage() {
    vec3 across = dFdx(vInward), down = dFdy(vInward);
    vec3 inside = clamp(vInward * inversesqrt(across * across + down * down + 1e-20) + 0.5, 0.0, 1.0);
    return inside.x * inside.y * inside.z;
}
#else
float coverage() { return 1.0; }
#endif

#ifdef LOCAL_UV
// 0..1 across the picture, wherever it lies in the atlas.
in vec2 vLocal;
flat in vec4 vRegion;
#endif

#ifdef NORMALS
#include "light/normals.glsl"
vec4 asDrawn(vec4 stored) {
    mat2 rises = transpose(mat2(dFdx(vLocal), -dFdy(vLocal)));
    return turnedNormal(stored, rises[0], rises[1]) * coverage();
}
#else
vec4 asDrawn(vec4 stored) { return stored * coverage(); }
#endif

#ifdef PAGED
uniform sampler2DArray uPicture;
vec4 texel(vec2 uv) { return asDrawn(texture(uPicture, vec3(uv, vPage))); }
#else
uniform sampler2D uPicture;
vec4 texel(vec2 uv) { return asDrawn(texture(uPicture, uv)); }
#endif

#ifdef LOCAL_UV
vec4 picture(vec2 local) { return texel(mix(vRegion.xy, vRegion.zw, clamp(local, 0.0, 1.0))); }
#endif
