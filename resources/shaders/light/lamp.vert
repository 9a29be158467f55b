#include "canvas.glsl"
in vec2 aPosition, aAway;
in vec3 aColor;
in vec4 aProfile;
noperspective out vec2 vAway;
flat out vec3 vColor;
flat out vec4 vProfile;

void main() {
    gl_Position = clipPosition(aPosition);
    vAway = aAway;
    vColor = aColor;
    vProfile = aProfile;
}
