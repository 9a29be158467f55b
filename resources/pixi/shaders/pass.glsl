// Follows a compiled pass. The target's top row comes first.
uniform vec2 uTargetSize;
out vec4 playerColor;

void main() {
    playerColor = shade(gl_FragCoord.xy / uTargetSize);
}
