// One light's contribution. FALLOFF is 1 or 2 if all lights of the draw have that, and else 0.
#include "compose.glsl"
in vec2 vAway, vMask;
// Its colour, and the strength of its shadows.
flat in vec4 vColor;
// 1 over (1 - inner); the falloff; half the cone, or 0; 1 over the width of the cone's fade.
flat in vec4 vProfile;
uniform sampler2D uMask;
#ifdef IMAGE
uniform sampler2D uLightImage;
#endif
#ifdef RELIEF
#include "light/normals.glsl"
in vec2 vSlope;
uniform sampler2D uNormals;
uniform vec4 uNormalsLookup, uNormalsLimits;
#endif

void main() {
    float power = max(1.0 - length(vAway), 0.0);
#ifdef INNER
    power = min(power * vProfile.x, 1.0);
#endif
#if FALLOFF == 2
    power *= power;
#elif FALLOFF == 0
    power = power > 0.0 ? pow(power, vProfile.y) : 0.0;
#endif
#ifdef CONE
    float deviation = atan(abs(vAway.y) + 1e-9, vAway.x);
    if (vProfile.z > 0.0) power *= clamp((vProfile.z - deviation) * vProfile.w, 0.0, 1.0);
#endif
#ifdef MASKED
    // The shares of two edges that meet may fall a little short of 1, which would show as a seam.
    power *= 1.0 - vColor.a * min(1.04 * texture(uMask, vMask).r, 1.0);
#endif
    vec3 light = vColor.rgb * power;
#ifdef IMAGE
    light *= texture(uLightImage, 0.5 + 0.5 * vAway).rgb;
#endif
#ifdef RELIEF
    vec2 uv = clamp(gl_FragCoord.xy * uNormalsLookup.xy + uNormalsLookup.zw, uNormalsLimits.xy, uNormalsLimits.zw);
    float factor = relief(texture(uNormals, uv), vSlope);
#ifdef CHANGE_ONLY
    factor -= 1.0;
#endif
    emit(vec4(light * factor, dot(light, vec3(1.0 / 3.0))));
#elif defined(COLOR_ONLY)
    emit(vec4(light, 0.0));
#else
    // The least alpha that holds this colour, so that a glow shows in a transparent export.
    emit(vec4(light, max(light.r, max(light.g, light.b))));
#endif
}
