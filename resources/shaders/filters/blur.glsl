uniform float uCentre;
// An offset and its weight.
uniform vec3 uTaps[PAIRS];

vec4 apply() {
    vec4 sum = CENTRE == 1 ? source() * uCentre : vec4(0.0);
    for (int i = 0; i < PAIRS; i++) sum += (source(uTaps[i].xy) + source(-uTaps[i].xy)) * uTaps[i].z;
    return sum;
}
