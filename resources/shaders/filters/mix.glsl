uniform float uAmount;

vec4 alphaMode(vec4 s, vec4 d) { return s + d * (1.0 - s.a); }
vec4 addMode(vec4 s, vec4 d) { return min(s + d, 1.0); }
vec4 multiplyMode(vec4 s, vec4 d) { return vec4(d.rgb * (s.rgb + 1.0 - s.a), d.a); }
vec4 screenMode(vec4 s, vec4 d) { return s + d - s * d; }
vec4 eraseMode(vec4 s, vec4 d) { return d * (1.0 - s.a); }
vec4 noneMode(vec4 s, vec4 d) { return s; }

vec4 apply() {
    vec4 below = source(), over = second() * uAmount;
    return BLENDED;
}
