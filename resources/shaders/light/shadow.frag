// Red adds up the share of the source that is hidden, and alpha the winding number of a face.
in vec4 vRays;
in vec3 vEdge;
flat in float vWinding;
out vec4 fragColor;

void main() {
    // A penumbra is at least a pixel wide, which antialiases a hard shadow.
    vec2 side = clamp(vRays.xz / max(vRays.yw, 0.6), -1.0, 1.0);
    // The share of a disc on one side of a line, less a half. Neighbouring edges' shares add up.
    vec2 share = side * (0.6366 - 0.1366 * side * side);
    float behind = max(vEdge.y, vEdge.z) > 1.0 ? 1.0 : clamp(vEdge.x + 0.5, 0.0, 1.0);
    float hidden = max(share.y - share.x, 0.0) * behind;
    fragColor = vec4(vWinding == 0.0 ? hidden : 0.0, 0.0, 0.0, vWinding);
}
