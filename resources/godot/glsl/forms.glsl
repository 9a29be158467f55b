// How much of a pixel a plain rectangle or ellipse covers, as the editor works it out.
#define FORMS
#include "picture.glsl"

float formCoverage(vec4 edges, float form) {
    vEdges = edges;
    vForm = form;
    return coverage();
}
