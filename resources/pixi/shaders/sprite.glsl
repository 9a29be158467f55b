// Follows a compiled sprite shader, and goes with quad.vert.
in vec2 vLocal;
flat in vec4 vColor;
out vec4 playerColor;

void main() {
    playerColor = shade(vLocal, vColor);
}
