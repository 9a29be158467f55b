// The editor's blur of the light map, as a function.
vec4 fragment;

#include "light/soften.frag"
vec4 softened(vec2 uv, vec2 way, float radius) {
    vec2 size = vec2(textureSize(uImage, 0));
    fragment = vec4(uv * size, 0.0, 1.0);
    uLookup = vec4(1.0 / size, 0.0, 0.0);
    uStep = way;
    uRadius = radius;
    soften_frag();
    return fragColor;
}
