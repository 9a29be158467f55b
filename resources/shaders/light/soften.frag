// A triangular blur along one axis, of values that may pass 1. It stops at walls, which have alpha.
uniform sampler2D uImage;
uniform vec4 uLookup;
uniform vec2 uStep;
uniform float uRadius;
out vec4 fragColor;
#ifndef STEPS
#define STEPS max(ceil(uRadius), 2.0)
#endif

vec4 texelAt(float steps) {
    return texture(uImage, (gl_FragCoord.xy + steps * uStep) * uLookup.xy + uLookup.zw);
}

void main() {
    vec4 here = texelAt(0.0), sum = (uRadius + 1.0) * vec4(here.rgb, 1.0);
    vec3 least = here.rgb;
    vec2 open = vec2(1.0);
    for (float i = 1.0; i <= STEPS; i++) {
        vec4 before = texelAt(-i), after = texelAt(i);
        if (i < 2.5) least = min(least, min(before.rgb, after.rgb));
        open *= step(vec2(before.a, after.a), vec2(0.5));
        sum += max(uRadius + 1.0 - i, 0.0) * (open.x * vec4(before.rgb, 1.0) + open.y * vec4(after.rgb, 1.0));
    }
    // A wall takes its darker side, so that enlarging the map carries no light across it.
    fragColor = vec4(here.a > 0.5 ? least : sum.rgb / sum.a, here.a);
}
