// In levels of a byte. It is under half of one, so a colour that bytes hold exactly stays as it is.
#ifdef DITHER
uniform float uDitherPhase;

float dither() {
    float grain = fract(dot(gl_FragCoord.xy, vec2(0.7548776662, -0.5698402910)) + uDitherPhase);
    return 0.94 * (grain - 0.5);
}
#else
float dither() { return 0.0; }
#endif
