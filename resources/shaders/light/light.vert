// An octagon around one eye of a light for each instance.
#include "canvas.glsl"
// From the light's own space, in radii with x along its aim, to the grid.
in vec4 aAxes;
in vec2 aPlace;
in vec3 aColor;
in vec4 aProfile;
// From the grid to the eye's tile of the mask.
in vec2 aMaskShift;
uniform vec2 uMaskSize;
noperspective out vec2 vAway, vMask;
flat out vec3 vColor;
flat out vec4 vProfile;

void main() {
    float step = float((gl_VertexID + 1) / 2) * ((gl_VertexID & 1) == 1 ? 1.0 : -1.0);
    float angle = radians(22.5 + 45.0 * step);
    vAway = 1.0824 * vec2(cos(angle), sin(angle));
    vec2 place = aPlace + mat2(aAxes) * vAway;
    gl_Position = clipPosition(place);
    vMask = vec2(0.0, 1.0) + vec2(1.0, -1.0) * (place + aMaskShift) / uMaskSize;
    vColor = aColor;
    vProfile = aProfile;
}
