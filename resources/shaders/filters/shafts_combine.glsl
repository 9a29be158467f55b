// Screened on, and less so over what is bright, or the source itself would burn out.
vec4 apply() {
    vec4 picture = source();
    float bright = min(luma(picture.rgb), 1.0);
    return picture + light() * max(1.0 - picture, 0.0) * (1.0 - bright * bright);
}
