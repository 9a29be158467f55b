// The picture within a box, whose edge goes on beyond it. A turned box has a space of its own.
uniform vec4 uBox, uToBox, uFromBox;
uniform vec2 uBoxOrigin;

vec4 apply() {
    vec2 here = TURNED ? mat2(uToBox) * (fullSizePosition() - uBoxOrigin) : fullSizePosition();
    vec2 back = clamp(here, uBox.xy, uBox.zw) - here;
    return source(TURNED ? mat2(uFromBox) * back : back);
}
