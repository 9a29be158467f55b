// A pixel's bounced light: a blend of those probes around it that no wall hides.
#include "bounce/probes.glsl"
uniform sampler2D uImage, uProbes;
uniform vec4 uLookup, uProbesLookup;
uniform float uGain;
out vec4 fragColor;

vec3 probe(vec2 place) {
    return texture(uProbes, place * uProbesLookup.xy + uProbesLookup.zw).rgb;
}

void main() {
    vec2 place = pixelInCells();
    vec4 probes = probesAround(place), near = 1.0 - abs(probes - place.xyxy);
    vec4 weights = near.xzxz * near.yyww * texture(uImage, gl_FragCoord.xy * uLookup.xy + uLookup.zw);
    vec3 sum = weights.x * probe(probes.xy) + weights.y * probe(probes.zy)
        + weights.z * probe(probes.xw) + weights.w * probe(probes.zw);
    fragColor = vec4(sum * (uGain / (dot(weights, vec4(1.0)) + 1e-4)), 1.0);
}
