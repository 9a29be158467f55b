// In place of picture.glsl, for a sprite that has a texture to itself.
uniform sampler2D uPicture;
vec2 vLocal;
vec4 vColor;

vec4 picture(vec2 local) {
    vec4 color = texture(uPicture, clamp(local, 0.0, 1.0));
#ifdef STRAIGHT_ALPHA
    color.rgb *= color.a;
#endif
    return color;
}
