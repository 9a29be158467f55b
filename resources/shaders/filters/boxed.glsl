// One picture within a box, and another or nothing beyond it.
uniform vec4 uBox, uToBox;
uniform vec2 uBoxOrigin;

vec4 apply() {
    vec2 here = mat2(uToBox) * (fullSizePosition() - uBoxOrigin);
    bool inside = all(greaterThanEqual(here, uBox.xy)) && all(lessThan(here, uBox.zw));
    return inside ? source() : BEYOND;
}
