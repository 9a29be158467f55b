uniform sampler2D uCurves;
uniform sampler3D uCube;
uniform vec3 uCurvesLow, uCurvesHigh, uCubeLow, uCubeHigh;
uniform float uCurvesSize, uCubeSize, uAmount;

vec3 entryOf(vec3 color, vec3 low, vec3 high, float size) {
    return clamp((color - low) / (high - low), 0.0, 1.0) * (size - 1.0);
}

vec3 curveEntry(int index) { return texelFetch(uCurves, ivec2(index % ROW, index / ROW), 0).rgb; }

vec3 curveAt(float entry) {
    float before = min(floor(entry), uCurvesSize - 2.0);
    return mix(curveEntry(int(before)), curveEntry(int(before) + 1), entry - before);
}

vec4 apply() {
    vec4 color = source();
    vec3 graded = straight(color);
#if CURVES
    vec3 entry = entryOf(graded, uCurvesLow, uCurvesHigh, uCurvesSize);
    graded = vec3(curveAt(entry.r).r, curveAt(entry.g).g, curveAt(entry.b).b);
#endif
#if CUBE
    graded = texture(uCube, (entryOf(graded, uCubeLow, uCubeHigh, uCubeSize) + 0.5) / uCubeSize).rgb;
#endif
    return vec4(mix(color.rgb, clamp(graded, 0.0, 1.0) * color.a, uAmount), color.a);
}
