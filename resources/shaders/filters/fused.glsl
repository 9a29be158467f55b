vec4 NAME() { return INNER(); }

vec4 NAME(vec2 offset) {
    vec2 here = fragment;
    fragment += offset * uStageScale * vec2(1.0, -1.0);
    vec4 color = INNER();
    fragment = here;
    return color;
}
