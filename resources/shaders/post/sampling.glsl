// Pixels inside the camera's frame read nothing outside it, so the frame looks the same in any view.
#include "canvas.glsl"
uniform vec4 uInside;
uniform sampler2D uImage;
uniform vec4 uImageLookup, uImageLimits, uImageFramed;

bool inFrame() {
#ifdef INSIDE
    return true;
#else
    vec2 here = gridPosition(gl_FragCoord.xy);
    return all(greaterThan(vec4(here, uInside.zw), vec4(uInside.xy, here)));
#endif
}

// `offset` is in the canvas's pixels, with y down.
vec4 sampleNear(sampler2D image, vec4 lookup, vec4 limits, vec2 offset) {
    vec2 uv = (gl_FragCoord.xy + vec2(offset.x, -offset.y)) * lookup.xy + lookup.zw;
#if defined(INSIDE) && defined(WHOLE)
    // The limits are the texture's own edges, at which the sampler stops.
    return texture(image, uv);
#else
    return texture(image, clamp(uv, limits.xy, limits.zw));
#endif
}

vec4 inputNear(vec2 offset) {
    return sampleNear(uImage, uImageLookup, inFrame() ? uImageFramed : uImageLimits, offset);
}
