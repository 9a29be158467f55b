// The pose has been projected already. Its w only keeps textures straight under perspective.
in vec4 aPosition, aColor;
in vec3 aNormal;
in vec2 aUv, aGlowUv;
uniform vec3 uMiddle, uScale;
out vec4 vColor;
out vec3 vNormal;
out vec2 vUv, vGlowUv;

void main() {
    vColor = aColor;
    vNormal = aNormal / max(length(aNormal), 1e-20);
    vUv = aUv;
    vGlowUv = aGlowUv;
    gl_Position = vec4((aPosition.xyz - uMiddle) * uScale, 1.0) * aPosition.w;
}
