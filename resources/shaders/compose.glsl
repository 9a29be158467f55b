// emit(color) writes a premultiplied colour in whatever way the canvas asks for.
#ifdef PACKED
out uint fragColor;
#else
out vec4 fragColor;
#endif

#include "dither.glsl"

#ifdef READ_BELOW
#include "blend_modes.glsl"
uniform sampler2D uBelow;
uniform ivec2 uBelowShift;
#endif

#ifdef BEHIND
uniform sampler2D uAbove;
uniform vec4 uAboveLookup;
#endif

void emit(vec4 color) {
#ifdef READ_BELOW
    vec4 below = texelFetch(uBelow, ivec2(gl_FragCoord.xy) + uBelowShift, 0);
    color = composite(color, below, READ_BELOW(straight(color), straight(below)));
#endif
#ifdef BEHIND
    // Blending this over the finished picture equals blending the colour in under `above`.
    vec4 above = texture(uAbove, gl_FragCoord.xy * uAboveLookup.xy + uAboveLookup.zw);
    color.rgb = above.rgb * color.a + (1.0 - above.a) * color.rgb;
#endif
#ifdef DITHER
    color.rgb += dither() / 255.0;
#endif
#ifdef PACKED
    ivec4 bytes = ivec4(clamp(color, 0.0, 1.0) * 255.0 + 0.5);
    fragColor = uint(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
#else
    fragColor = color;
#endif
}
