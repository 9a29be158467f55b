// emit(color) writes a premultiplied colour in whatever way the canvas asks for.
out vec4 fragColor;

#ifdef READ_BELOW
#include "blend_modes.glsl"
uniform sampler2D uBelow;
uniform ivec2 uBelowShift;
#endif

#ifdef BEHIND
uniform sampler2D uAbove;
uniform ivec2 uAboveShift;
#endif

void emit(vec4 color) {
#ifdef READ_BELOW
    vec4 below = texelFetch(uBelow, ivec2(gl_FragCoord.xy) + uBelowShift, 0);
    color = composite(color, below, READ_BELOW(straight(color), straight(below)));
#endif
#ifdef BEHIND
    // Blending this over the finished picture equals blending the colour in under `above`.
    vec4 above = texelFetch(uAbove, ivec2(gl_FragCoord.xy) + uAboveShift, 0);
    color.rgb = above.rgb * color.a + (1.0 - above.a) * color.rgb;
#endif
    fragColor = color;
}
