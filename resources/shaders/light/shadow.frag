// Red adds up the share of the source that is hidden, and alpha the winding number of a face.
// With HARD, every source of the draw is a point, and none is a sun.
in vec4 vRays;
in vec3 vEdge;
flat in float vWinding;
out vec4 fragColor;

// A penumbra is at least a pixel wide, which antialiases a hard shadow.
const float SHARPEST = 0.6;

#ifdef ENDS
// From the eye, in pixels: this point, the ends of the edge, and a sun's shadow.
in vec2 vPoint;
flat in vec4 vEnds;
// The way of a sun's shadow; a point light's shadow over its distance; the softness.
flat in vec4 vLength;

float crossed(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

// Where the edge is met by a line through this point.
vec2 onEdge(vec2 way) {
    vec2 aside = vec2(crossed(way, vEnds.xy - vPoint), crossed(way, vEnds.zw - vPoint));
    return mix(vEnds.xy, vEnds.zw, clamp(aside.x / min(aside.x - aside.y, -1e-6), 0.0, 1.0));
}

// 1 until the shadow's end, along the ray through this point.
float beforeEnd() {
#ifdef HARD
    float left = (1.0 + vLength.z) * length(onEdge(vPoint)) - length(vPoint);
    return smoothstep(-SHARPEST, SHARPEST, left);
#else
    float sun = length(vLength.xy);
    vec2 ray = normalize(sun > 0.0 ? vLength.xy : vPoint), start = onEdge(ray);
    float reach = sun + vLength.z * length(start);
    float soft = max(min(vLength.w * (sun > 0.0 ? 1.0 : vLength.z), 0.5 * reach), SHARPEST);
    return smoothstep(-soft, soft, reach - dot(vPoint - start, ray));
#endif
}
#endif

void main() {
#ifdef HARD
    vec2 side = clamp(vRays.xz / SHARPEST, -1.0, 1.0);
#else
    vec2 side = clamp(vRays.xz / max(vRays.yw, SHARPEST), -1.0, 1.0);
#endif
    // The share of a disc on one side of a line, less a half. Neighbouring edges' shares add up.
    vec2 share = side * (0.6366 - 0.1366 * side * side);
    float behind = max(vEdge.y, vEdge.z) > 1.0 ? 1.0 : clamp(vEdge.x + 0.5, 0.0, 1.0);
    float hidden = max(share.y - share.x, 0.0) * behind;
#ifdef ENDS
    hidden *= beforeEnd();
#endif
    fragColor = vec4(vWinding == 0.0 ? hidden : 0.0, 0.0, 0.0, vWinding);
}
