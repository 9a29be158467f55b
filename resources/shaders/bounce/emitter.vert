// A square of two cells shines with the sum of its emission, from the centre of that.
#include "bounce/source.glsl"
in vec2 aCorner;
// A bit for each of its 16 samples that is on this source's side of the walls.
in float aSamples;
uniform sampler2D uArt;
uniform vec4 uArtLookup;
uniform float uGain;
flat out vec2 vCentre;

void main() {
    vec3 sum = vec3(0.0), moment = vec3(0.0, 0.0, 1e-9);
    for (int i = 0; i < 16; i++) {
        vec2 place = aCorner + (vec2(i & 3, i >> 2) + 0.5) / 2.0;
        vec3 color = colorAt(uArt, uArtLookup, place) * float(int(aSamples) >> i & 1);
        sum += color;
        moment += vec3(place - aEye, 1.0) * (color.r + color.g + color.b);
    }
    vCentre = moment.xy / moment.z;
    shine(sum * uGain / 4.0);
}
