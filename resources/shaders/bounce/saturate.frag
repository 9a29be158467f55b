// However much art emits, the light from it stays under 1 and keeps its hue.
uniform sampler2D uImage;
uniform vec4 uLookup;
out vec4 fragColor;

void main() {
    vec3 sum = texture(uImage, gl_FragCoord.xy * uLookup.xy + uLookup.zw).rgb;
    fragColor = vec4(sum / (1.0 + max(sum.r, max(sum.g, sum.b))), 0.0);
}
