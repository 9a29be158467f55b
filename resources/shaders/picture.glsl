// What a fragment of a quad or triangle knows: its picture, and vColor to tint it with.
#ifdef POINTS
flat in vec4 vUvAxes, vMiddle, vLimits;
vec2 pointUv() {
    vec2 away = gl_FragCoord.xy - vMiddle.xy;
    return clamp(vMiddle.zw + vUvAxes.xy * away.x + vUvAxes.zw * away.y, vLimits.xy, vLimits.zw);
}
#define vUv pointUv()
#else
in vec2 vUv;
#endif
flat in float vPage;
#if defined(VERTEX_COLORS)
in vec4 vColor;
#elif defined(TINTED)
flat in vec4 vColor;
#else
const vec4 vColor = vec4(1.0);
#endif

#ifdef PAGED
uniform sampler2DArray uPicture;
vec4 texel(vec2 uv) { return texture(uPicture, vec3(uv, vPage)); }
#else
uniform sampler2D uPicture;
vec4 texel(vec2 uv) { return texture(uPicture, uv); }
#endif

#ifdef LOCAL_UV
// 0..1 across the picture, wherever it lies in the atlas.
in vec2 vLocal;
flat in vec4 vRegion;
vec4 picture(vec2 local) { return texel(mix(vRegion.xy, vRegion.zw, clamp(local, 0.0, 1.0))); }
#endif
