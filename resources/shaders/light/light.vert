// Eight corners around one eye of a light for each instance: an octagon, or a fan around its cone.
#include "canvas.glsl"
// From the light's own space, in radii with x along its aim, to the grid.
in vec4 aAxes;
in vec2 aPlace;
in vec4 aColor, aProfile;
// For a sun, 1 over the tangent of its elevation. For a point light, its radius over its height.
in vec2 aSlant;
// From the grid to the eye's tile of the mask.
in vec2 aMaskShift;
uniform vec2 uMaskSize;
out vec2 vAway, vMask;
flat out vec4 vColor, vProfile;
#ifdef RELIEF
// The way to the light along the grid's axes, over its height.
out vec2 vSlope;
#endif

void main() {
    float turn = float((gl_VertexID + 1) / 2) * ((gl_VertexID & 1) == 1 ? 1.0 : -1.0);
    float angle = radians(22.5 + 45.0 * turn);
    vAway = 1.0824 * vec2(cos(angle), sin(angle));
    float halfFan = aProfile.z + 0.02;
    if (aProfile.z > 0.0 && halfFan < radians(90.0)) {
        angle = turn * halfFan / 3.0;
        vAway = turn > 3.5 ? vec2(-0.02, 0.0) : vec2(cos(angle), sin(angle)) / cos(halfFan / 6.0);
        // Snapping would shear so thin a triangle, so the corner is moved to where it will land.
        vAway = inverse(mat2(aAxes)) * (round((aPlace + mat2(aAxes) * vAway) * 256.0) / 256.0 - aPlace);
    }
    vec2 place = aPlace + mat2(aAxes) * vAway;
    gl_Position = clipPosition(place);
    vMask = vec2(0.0, 1.0) + vec2(1.0, -1.0) * (place + aMaskShift) / uMaskSize;
    vColor = aColor;
    vProfile = aProfile;
#ifdef RELIEF
    vSlope = mat2(normalize(aAxes.xy), normalize(aAxes.zw)) * (vec2(-aSlant.x, 0.0) - aSlant.y * vAway);
#endif
}
