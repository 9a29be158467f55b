
uniform vec4 uFrame;

vec4 apply() {
    vec2 here = fullSizePosition();
    bool inside = all(greaterThanEqual(here, uFrame.xy)) && all(lessThan(here, uFrame.zw));
    return unframed() * float(inside || !(CLEAR));
}
