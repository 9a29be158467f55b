// Enlarges packed rows downwards. Every other byte is mixed at once, in its 16 bits of a word.
uniform usampler2D uRows;
// From gl_FragCoord.y to a row, in 256ths.
uniform vec2 uRow;
out uvec4 pixels;

const uint EVEN = 0x00ff00ffu, HALF = 0x00800080u;

void main() {
    int place = int(gl_FragCoord.y * uRow.x + uRow.y);
    ivec2 texel = ivec2(gl_FragCoord.x, place >> 8);
    uvec4 first = texelFetch(uRows, texel, 0), second = texelFetch(uRows, texel + ivec2(0, 1), 0);
    uint share = uint(place & 255), rest = 256u - share;
    uvec4 even = (first & EVEN) * rest + (second & EVEN) * share + HALF;
    uvec4 odd = (first >> 8 & EVEN) * rest + (second >> 8 & EVEN) * share + HALF;
    pixels = (even >> 8 & EVEN) | (odd & ~EVEN);
}
