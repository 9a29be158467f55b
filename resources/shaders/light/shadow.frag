// Red adds up the share of the source that is hidden, and alpha the winding number of a face.
in vec4 vRays;
in vec3 vEdge;
flat in float vWinding;
out vec4 fragColor;

#ifdef ENDS
// From the eye, in pixels: this point, the ends of the edge, and a sun's shadow.
in vec2 vPoint;
flat in vec4 vEnds;
// The way of a sun's shadow; a point light's shadow over its distance; the softness.
flat in vec4 vLength;

float crossed(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

// 1 until the shadow's end, along the ray through this point.
float beforeEnd() {
    float sun = length(vLength.xy);
    vec2 ray = sun > 0.0 ? vLength.xy / sun : normalize(vPoint);
    vec2 aside = vec2(crossed(ray, vEnds.xy - vPoint), crossed(ray, vEnds.zw - vPoint));
    vec2 start = mix(vEnds.xy, vEnds.zw, clamp(aside.x / min(aside.x - aside.y, -1e-6), 0.0, 1.0));
    float reach = sun + vLength.z * length(start);
    float soft = max(min(vLength.w * (sun > 0.0 ? 1.0 : vLength.z), 0.5 * reach), 0.6);
    return smoothstep(-soft, soft, reach - dot(vPoint - start, ray));
}
#endif

void main() {
    // A penumbra is at least a pixel wide, which antialiases a hard shadow.
    vec2 side = clamp(vRays.xz / max(vRays.yw, 0.6), -1.0, 1.0);
    // The share of a disc on one side of a line, less a half. Neighbouring edges' shares add up.
    vec2 share = side * (0.6366 - 0.1366 * side * side);
    float behind = max(vEdge.y, vEdge.z) > 1.0 ? 1.0 : clamp(vEdge.x + 0.5, 0.0, 1.0);
    float hidden = max(share.y - share.x, 0.0) * behind;
#ifdef ENDS
    hidden *= beforeEnd();
#endif
    fragColor = vec4(vWinding == 0.0 ? hidden : 0.0, 0.0, 0.0, vWinding);
}
