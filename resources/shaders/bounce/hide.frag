// A channel for each of a pixel's four probes: 0 if this blocker stops its light on the way.
#include "bounce/probes.glsl"
flat in vec4 vEdge;
out vec4 fragColor;

// So that a probe on a wall, or a line through a corner, counts as hidden.
const float SLACK = 0.004;

void main() {
    vec2 place = pixelInCells(), start = vEdge.xy - place, end = vEdge.zw - place;
    vec2 along = normalize(end - start);
    vec4 probes = probesAround(place), x = probes.xzxz - place.x, y = probes.yyww - place.y;
    float pixelBehind = start.y * along.x - start.x * along.y;
    vec4 probeBefore = y * along.x - x * along.y - pixelBehind;
    vec4 pastStart = start.x * y - start.y * x, pastEnd = end.x * y - end.y * x;
    vec4 between = step(min(pastStart, pastEnd), vec4(SLACK)) * step(-SLACK, max(pastStart, pastEnd));
    vec4 open = 1.0 - step(0.0, pixelBehind) * step(-SLACK, probeBefore) * between;
    // A probe right at a wall is often in doubt, and so too dark. It counts if there is no other.
    vec4 on = x * along.x + y * along.y;
    vec4 past = max(max(dot(start, along) - on, on - dot(end, along)), 0.0);
    fragColor = open * clamp(4.0 * (probeBefore * probeBefore + past * past), 0.12, 1.0);
}
