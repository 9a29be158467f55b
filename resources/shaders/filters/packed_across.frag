// Enlarges an image across only, four pixels to a fragment.
uniform sampler2D uImage;
uniform vec4 uLookup, uLimits;
out uvec4 pixels;

uint pixel(float index) {
    vec2 uv = vec2(gl_FragCoord.x * 4.0 + index - 1.5, gl_FragCoord.y) * uLookup.xy + uLookup.zw;
    ivec4 bytes = ivec4(texture(uImage, clamp(uv, uLimits.xy, uLimits.zw)) * 255.0 + 0.5);
    return uint(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
}

void main() {
    pixels = uvec4(pixel(0.0), pixel(1.0), pixel(2.0), pixel(3.0));
}
