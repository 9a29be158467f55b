// The editor's shadow shaders, as functions. Lengths are pixels, from the eye.
vec4 position;
int corner;

// Turns the edge so that the eye sees it run clockwise. False if it casts no shadow.
// `way` is 1 if it casts one where a ray leaves a clockwise outline, -1 where one enters, or 0.
bool casts(inout vec4 edge, float way, vec3 sun, float reach, float softness) {
    float size = distance(edge.xy, edge.zw);
    vec2 along = (edge.zw - edge.xy) / max(size, 1e-9);
    // An edge seen end on hides nothing, so an eye on an outline counts as just outside it.
    if (way != 0.0 && abs(edge.x * along.y - edge.y * along.x) < 1e-4) edge += 0.01 * vec2(-along.y, along.x).xyxy;
    float before = dot(edge.xy, along), inward = edge.x * along.y - edge.y * along.x;
    float away = length(vec2(max(max(before, -before - size), 0.0), inward));
    // Part of the source sees the other side of an edge that is nearly edge-on.
    float slack = away >= softness ? softness : 0.0;
    if (sun.xy != vec2(0.0)) {
        inward = dot(normalize(sun.xy), vec2(along.y, -along.x));
        slack = sun.z;
        reach += length(sun.xy);
    }
    vec2 ends = clamp(vec2(-2.0, 2.0) * reach - before, 0.0, size);
    edge = edge.xyxy + along.xyxy * ends.xxyy;
    if (way == 0.0) way = inward < 0.0 ? -1.0 : 1.0;
    if (way < 0.0) edge = edge.zwxy;
    return size > 1e-4 && away < reach + softness && way * inward > 1e-4 - slack;
}

#include "canvas.glsl"
vec2 placed() { return vec2(position.x + 1.0, 1.0 - position.y); }

#include "light/wall.vert"
vec2 wallCorner(vec4 edge, int index) {
    uViewport = vec3(0.0, 0.0, 1.0);
    aEdge = edge;
    corner = min(index, 2 + index % 2);
    wall_vert();
    return placed();
}

#define ENDS
#include "light/shadow.vert"
vec2 shadowCorner(vec4 edge, int index, float reach, vec4 shadow,
                  out vec4 rays, out vec3 behind, out vec2 point) {
    uViewport = vec3(0.0, 0.0, 1.0);
    uAxes = vec4(1.0, 0.0, 0.0, 1.0);
    aEdge = edge;
    aBounds = aTile = vec4(0.0);
    aWinding = 0.0;
    aLength = shadow.xyz;
    aSoftness = shadow.w;
    aEye = vec3(0.0, 0.0, reach);
    corner = index;
    shadow_vert();
    rays = vRays;
    behind = vEdge;
    point = vPoint;
    return placed();
}

#include "light/shadow.frag"
float hiddenShare(vec4 edge, vec4 shadow, vec4 rays, vec3 behind, vec2 point) {
    vEnds = edge;
    vLength = shadow;
    vRays = rays;
    vEdge = behind;
    vPoint = point;
    vWinding = 0.0;
    shadow_frag();
    return fragColor.r;
}
