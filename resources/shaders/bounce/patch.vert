// A patch of wall has the colour of its art, times the light in front of it.
#include "bounce/source.glsl"
in vec2 aSpan, aArt;
// Four places at which to read the light, and how much each counts.
in vec4 aX, aY, aWeights;
uniform sampler2D uArt, uLight;
uniform vec4 uArtLookup, uLightLookup;
uniform float uGain;
flat out vec2 vHalfSpan;

void main() {
    vec3 art = vec3(0.0), light = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        art += colorAt(uArt, uArtLookup, aArt + aSpan * (float(i) - 1.5) / 4.0) / 4.0;
        light += colorAt(uLight, uLightLookup, vec2(aX[i], aY[i])) * aWeights[i];
    }
    vHalfSpan = aSpan / 2.0;
    shine(art * light * uGain);
}
