// Glow and drop shadow.
uniform vec4 uColor;
uniform vec2 uShift;
uniform float uAlpha, uStrength;
uniform bool uInner, uKnockout, uHideObject;

vec4 apply() {
    vec4 object = source();
    float near = soft(uShift).a;
    float opacity = clamp((uInner ? 1.0 - near : near) * uStrength, 0.0, 1.0) * uAlpha * uColor.a;
    vec4 effect = vec4(uColor.rgb, 1.0) * opacity;
    float shown = float(!(uKnockout || uHideObject));
    if (uInner) return effect * object.a + object * (1.0 - opacity) * shown;
    return effect * (uHideObject && !uKnockout ? 1.0 : 1.0 - object.a) + object * shown;
}
