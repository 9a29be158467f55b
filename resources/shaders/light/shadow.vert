// The shadow of one edge for each instance, as a strip of six corners in its light's tile of a mask.
// Lengths are the plane's, from the eye. The edge runs clockwise as the eye sees it.
#include "canvas.glsl"
in vec4 aEdge, aBounds;
in float aWinding, aSoftness;
// The way of a sun's shadow, whose penumbra at its end is aSoftness; or a point light's shadow over
// the distance of what casts it.
in vec3 aLength;
// The eye's place on the mask and how far it shines; the left, top, right and bottom of its tile.
in vec3 aEye;
in vec4 aTile;
uniform vec4 uAxes;
// For each end: the way to the side of its ray, and the half width of the penumbra there.
out vec4 vRays;
// The way behind the edge, and past each of its ends. All are in pixels.
out vec3 vEdge;
flat out float vWinding;
#ifdef ENDS
out vec2 vPoint;
flat out vec4 vEnds, vLength;
#endif

vec2 turned(vec2 v, float sine) {
    return v * sqrt(1.0 - sine * sine) + vec2(-v.y, v.x) * sine;
}

vec2 ray(vec2 from, vec2 away, float spread) {
    return vec2(from.x * away.y - from.y * away.x, dot(from, away) * spread / sqrt(1.0 - spread * spread));
}

void main() {
    mat2 axes = mat2(uAxes);
    float pixel = inversesqrt(abs(determinant(axes))), far = 2.0 * aEye.z + 4.0 * pixel;
    float margin = aWinding == 0.0 ? pixel : 0.0, softness = aWinding == 0.0 ? aSoftness : 0.0;
    vec2 a = aEdge.xy, b = aEdge.zw, along = normalize(b - a), behind = vec2(along.y, -along.x);
    vec2 rayA = a, rayB = b;
    float reach = far, farthest = aEye.z, swept = 0.0;
#ifdef ENDS
    // A face is counted from the eye and without end, under a sun too.
    if (aWinding == 0.0 && aLength.xy != vec2(0.0)) {
        rayA = rayB = aLength.xy;
        reach = 2.0 * length(aLength.xy) + 4.0 * pixel;
        swept = length(aLength.xy) + min(softness, 0.5 * length(aLength.xy)) + 2.0 * pixel;
    } else if (aWinding == 0.0) {
        float away = max(length(a), length(b));
        reach = min(2.0 * aLength.z * away + 4.0 * pixel, far);
        farthest = min(farthest, away + aLength.z * (away + min(softness, 0.5 * away)));
    }
#endif
    vec2 spread = min(softness / vec2(length(rayA), length(rayB)), 0.999);
    rayA = normalize(rayA);
    rayB = normalize(rayB);
    // The outer sides of the penumbra, which never lies in front of the edge.
    vec2 outA = turned(rayA, -spread.x), outB = turned(rayB, spread.y);
    if (softness > 0.0 && dot(outA, behind) < 0.0) outA = -along;
    if (softness > 0.0 && dot(outB, behind) < 0.0) outB = along;
    bool second = (gl_VertexID & 1) == 1;
    vec2 outward = second ? outB : outA;
    vec2 point = (second ? b : a) + vec2(-outward.y, outward.x) * (second ? 2.0 : -2.0) * margin;
    // A narrow shadow ends at a tangent of its farthest circle, and its last two triangles are empty.
    vec2 heading = normalize(outA + outB + 0.01 * behind);
    bool narrow = aWinding == 0.0 && dot(outA, outB) > 0.5;
    if (narrow && swept > 0.0) {
        // A sun's ends parallel to the edge, and far enough to hold the corner of the penumbra.
        float deep = abs(dot(b - a, rayA)), wide = max(dot(b - a, vec2(-rayA.y, rayA.x)), 0.0);
        float aside = (swept + deep) * 1.2 * spread.x + 2.0 * pixel;
        reach = (swept + deep * aside / (wide + aside)) / dot(outward, rayA);
    } else if (narrow) {
        float tangent = max(farthest + 2.0 * pixel - dot(point, heading), 2.0 * pixel);
        reach = tangent / dot(outward, heading);
    }
    point += gl_VertexID < 2 ? -(behind + outward) * margin : outward * reach;
    if (gl_VertexID > 3 && !narrow) point += heading * reach;
    if (abs(aWinding) > 1.5) point = far * vec2(second ? 1.0 : -1.0, gl_VertexID < 2 ? -1.0 : 1.0);

    vec2 place = aEye.xy + axes * point;
    gl_Position = clipPosition(place);
    vec4 bounds = clamp(aBounds, -far, far);
    vec2 middle = aEye.xy + axes * (bounds.xy + bounds.zw) / 2.0;
    vec2 halves = mat2(abs(uAxes)) * (bounds.zw - bounds.xy) / 2.0;
    vec2 low = place - max(aTile.xy, floor(middle - halves));
    vec2 high = min(aTile.zw, ceil(middle + halves)) - place;
    gl_ClipDistance[0] = low.x;
    gl_ClipDistance[1] = low.y;
    gl_ClipDistance[2] = high.x;
    gl_ClipDistance[3] = high.y;
    vRays = vec4(ray(point - a, rayA, spread.x), ray(point - b, rayB, spread.y)) / pixel;
    vEdge = vec3(dot(point - a, behind), dot(a - point, along), dot(point - b, along)) / pixel;
    vWinding = sign(aWinding);
#ifdef ENDS
    vPoint = point / pixel;
    vEnds = aEdge / pixel;
    vLength = vec4(aLength.xy / pixel, aLength.z, softness / pixel);
#endif
}
