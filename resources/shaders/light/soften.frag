// A triangular blur along one axis, of values that may pass 1.
uniform sampler2D uImage;
uniform ivec2 uImageShift, uStep;
uniform float uRadius;
out vec4 fragColor;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy) + uImageShift;
    vec4 sum = vec4(0.0);
    int reach = int(ceil(uRadius));
    for (int i = -reach; i <= reach; i++)
        sum += (uRadius + 1.0 - abs(float(i))) * vec4(texelFetch(uImage, here + i * uStep, 0).rgb, 1.0);
    fragColor = sum / sum.a;
}
