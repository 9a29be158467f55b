// As tap.glsl, for offsets along one AXIS of the picture's own grid. The sampler takes the nearest texel.
uniform sampler2D NAMEImage;
uniform vec4 NAMELookup, NAMELimits;

vec4 NAMETexel(float steps) {
    vec2 here = fragment * NAMELookup.xy + NAMELookup.zw;
    return texture(NAMEImage, LIMITED(here + steps * AXIS * vec2(1.0, -1.0) * NAMELookup.xy, NAMELimits));
}

vec4 NAME() { return NAMETexel(0.0); }

vec4 NAME(vec2 offset) {
    float steps = dot(offset * uStageScale, AXIS), first = floor(steps);
    return mix(NAMETexel(first), NAMETexel(first + 1.0), steps - first);
}
