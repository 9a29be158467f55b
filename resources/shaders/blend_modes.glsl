// The modes of W3C Compositing and Blending Level 1, and then those that paint programs add.
// s is the source, d what is below; both straight.
#ifndef BLEND_MODES
#define BLEND_MODES

vec3 straight(vec4 color) {
    return min(color.rgb / max(color.a, 1e-5), 1.0);
}

vec4 composite(vec4 s, vec4 d, vec3 blended) {
    return s * (1.0 - d.a) + d * (1.0 - s.a) + vec4(blended, 1.0) * s.a * d.a;
}

vec3 blend_hardLight(vec3 s, vec3 d) {
    return mix(2.0 * s * d, 1.0 - 2.0 * (1.0 - s) * (1.0 - d), step(0.5, s));
}
vec3 blend_overlay(vec3 s, vec3 d) { return blend_hardLight(d, s); }
vec3 blend_darken(vec3 s, vec3 d) { return min(s, d); }
vec3 blend_lighten(vec3 s, vec3 d) { return max(s, d); }
vec3 blend_difference(vec3 s, vec3 d) { return abs(s - d); }
vec3 blend_exclusion(vec3 s, vec3 d) { return s + d - 2.0 * s * d; }
vec3 blend_colorDodge(vec3 s, vec3 d) { return min(d / max(1.0 - s, 1e-6), 1.0); }
vec3 blend_colorBurn(vec3 s, vec3 d) { return 1.0 - min(max(0.99999 - d, 0.0) / max(s, 1e-6), 1.0); }

vec3 blend_softLight(vec3 s, vec3 d) {
    vec3 lifted = mix(((16.0 * d - 12.0) * d + 4.0) * d, sqrt(d), step(0.25, d));
    return d + (2.0 * s - 1.0) * mix(d * (1.0 - d), lifted - d, step(0.5, s));
}

float lowestOf(vec3 c) { return min(c.r, min(c.g, c.b)); }
float highestOf(vec3 c) { return max(c.r, max(c.g, c.b)); }
float luminosityOf(vec3 c) { return dot(c, vec3(0.3, 0.59, 0.11)); }

vec3 withLuminosityOf(vec3 c, vec3 other) {
    float l = luminosityOf(other);
    c += l - luminosityOf(c);
    float low = lowestOf(c), high = highestOf(c);
    if (low < 0.0) c = l + (c - l) * l / max(l - low, 1e-6);
    if (high > 1.0) c = l + (c - l) * (1.0 - l) / max(high - l, 1e-6);
    return c;
}

vec3 withSaturationOf(vec3 c, vec3 other) {
    float spread = highestOf(c) - lowestOf(c);
    return spread > 1e-5 ? (c - lowestOf(c)) * (highestOf(other) - lowestOf(other)) / spread : vec3(0.0);
}

vec3 blend_hue(vec3 s, vec3 d) { return withLuminosityOf(withSaturationOf(s, d), d); }
vec3 blend_saturation(vec3 s, vec3 d) { return withLuminosityOf(withSaturationOf(d, s), d); }
vec3 blend_color(vec3 s, vec3 d) { return withLuminosityOf(s, d); }
vec3 blend_luminosity(vec3 s, vec3 d) { return withLuminosityOf(d, s); }

vec3 blend_multiplyOver(vec3 s, vec3 d) { return s * d; }
vec3 blend_linearDodge(vec3 s, vec3 d) { return min(s + d, 1.0); }
vec3 blend_linearBurn(vec3 s, vec3 d) { return max(s + d - 1.0, 0.0); }
vec3 blend_linearLight(vec3 s, vec3 d) { return clamp(d + 2.0 * s - 1.0, 0.0, 1.0); }
vec3 blend_pinLight(vec3 s, vec3 d) { return clamp(d, 2.0 * s - 1.0, 2.0 * s); }
vec3 blend_subtract(vec3 s, vec3 d) { return max(d - s, 0.0); }
vec3 blend_divide(vec3 s, vec3 d) { return min(d / max(s, 1e-6), 1.0); }
vec3 blend_darkerColor(vec3 s, vec3 d) { return luminosityOf(s) < luminosityOf(d) ? s : d; }
vec3 blend_lighterColor(vec3 s, vec3 d) { return luminosityOf(s) > luminosityOf(d) ? s : d; }

// Where s and d add up to exactly 1, what is below decides.
vec3 blend_hardMix(vec3 s, vec3 d) { return step(1.0, s + d + (d - 0.5) * 1e-3); }

// Unlike colorBurn and colorDodge, a black or white source wins over anything below.
vec3 blend_vividLight(vec3 s, vec3 d) {
    vec3 burnt = 1.0 - blend_divide(2.0 * s, 1.00001 - d);
    return mix(burnt, blend_divide(2.0 - 2.0 * s, d + 1e-5), step(0.5, s));
}
#endif
