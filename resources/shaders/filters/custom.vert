in vec2 aVertexPosition;
in vec2 aTextureCoord;
in vec4 aColor;
uniform vec2 projectionVector;
out vec2 vTextureCoord;
out vec4 vColor;

void main() {
    gl_Position = vec4(aVertexPosition / projectionVector + vec2(-1.0, 1.0), 0.0, 1.0);
    vTextureCoord = aTextureCoord;
    vColor = aColor;
}
