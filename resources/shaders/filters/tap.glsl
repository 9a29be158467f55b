uniform sampler2D NAMEImage;
uniform vec4 NAMELookup, NAMELimits;

vec4 NAME() {
    return texture(NAMEImage, LIMITED(fragment * NAMELookup.xy + NAMELookup.zw, NAMELimits));
}

vec4 NAME(vec2 offset) {
    vec2 here = fragment * NAMELookup.xy + NAMELookup.zw;
    vec2 pixel = uStageScale * vec2(1.0, -1.0) * NAMELookup.xy;
    return texture(NAMEImage, LIMITED(here + offset * pixel, NAMELimits));
}
