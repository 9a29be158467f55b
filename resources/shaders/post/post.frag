// Every post operation, in order. One that is not defined costs nothing.
#include "post/sampling.glsl"
#include "noise.glsl"
#include "compose.glsl"
uniform vec4 uFrame;
uniform vec2 uTexelSize, uCenter;
uniform float uExposure, uLens, uChromatic, uGlow, uVignette, uScanline, uGrain, uLevels, uBlood;
uniform mat3 uGrade;
uniform vec3 uLift;
uniform int uTick;
uniform sampler2D uTexels;
uniform sampler2D uBloom;
uniform vec4 uBloomLookup, uBloomLimits, uBloomFramed;

// Unchanged up to the shoulder, and from there ever closer to white. A very bright colour pales.
vec3 filmic(vec3 color) {
    const float SHOULDER = 0.7;
    color += 0.08 * max(max(color.r, max(color.g, color.b)) - 1.0, 0.0);
    vec3 over = max(color - SHOULDER, 0.0);
    return min(color, SHOULDER) + over * (1.0 - SHOULDER) / (over + 1.0 - SHOULDER);
}

void main() {
    vec2 inPixels = gridPosition(gl_FragCoord.xy) - uFrame.xy;
    vec2 p = clamp(inPixels / uFrame.zw, 0.0, 1.0);
    vec2 d = p - uCenter;
    float fromMiddle = length(p - 0.5);
#ifdef LENS
    float pull = min(uLens / max(dot(d, d), 1e-5), 0.85);
    vec2 bent = (clamp(p - d * pull, 0.0, 1.0) - p) * uFrame.zw;
    vec4 pixel = inputNear(bent);
#else
    const float pull = 0.0;
    const vec2 bent = vec2(0.0);
    vec4 pixel = texture(uTexels, gl_FragCoord.xy * uImageLookup.xy + uImageLookup.zw);
#endif
    vec3 color = pixel.rgb;
    float alpha = 1.0;
#ifdef TRANSPARENT
    alpha = min(pixel.a, 1.0);
    color /= max(alpha, 1e-4);
#endif
#ifdef CHROMATIC
    vec2 parting = d * (1.0 - pull) * uChromatic * uFrame.zw;
    vec4 red = inputNear(bent + parting), blue = inputNear(bent - parting);
    color.rb = vec2(red.r, blue.b);
#ifdef TRANSPARENT
    color.rb /= max(vec2(red.a, blue.a), vec2(max(alpha, 1e-4)));
#endif
#endif
#ifdef EXPOSURE
    color *= uExposure;
#endif
#ifdef BLOOM
    color += uGlow * sampleNear(uBloom, uBloomLookup, inFrame() ? uBloomFramed : uBloomLimits, bent).rgb;
#endif
#ifdef FILMIC
    color = filmic(color);
#endif
#ifdef VIGNETTE
    color *= 1.0 - uVignette * smoothstep(0.35, 0.9, fromMiddle);
#endif
#ifdef SCANLINE
    color *= 1.0 - 0.25 * uScanline * (1.0 + sin(900.0 * p.y));
#endif
#ifdef GRAIN
    color += uGrain * (noise(ivec3(floor(inPixels / uTexelSize), uTick)) - 0.5);
#endif
#ifdef GRADE
    color = uGrade * color + uLift;
#endif
#ifdef POSTERIZE
    // A colour that lies exactly on a level must not be rounded below it.
    color = floor(color * uLevels + 1e-4) / uLevels;
#endif
#ifdef BLOOD
    color = mix(color, vec3(0.42, 0.02, 0.05), uBlood * smoothstep(0.2, 0.85, fromMiddle));
#endif
    emit(vec4(clamp(color, 0.0, 1.0), 1.0) * alpha);
}
