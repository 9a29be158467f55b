// Rounds 16-bit colour to bytes, two channels at a time. llvmpipe takes a third less time for that.
#include "dither.glsl"
uniform usampler2D uImage;
uniform vec4 uLookup;
out uint fragColor;

void main() {
    uvec2 pairs = texture(uImage, gl_FragCoord.xy * uLookup.xy + uLookup.zw).xy;
    // From 65,535ths to 65,280ths, whose high byte is the level.
    pairs -= pairs >> 8 & 0x00ff00ffu;
    uint rounding = uint(int(256.0 * dither() + 128.0));
    pairs = (pairs + uvec2(rounding | rounding << 16, rounding | 128u << 16)) & 0xff00ff00u;
    pairs |= pairs << 8;
    fragColor = pairs.x >> 16 | pairs.y & 0xffff0000u;
}
