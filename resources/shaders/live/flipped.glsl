// A user's shader has its frame's bottom at v = 0. This turns a picture over, on the way in or out.
#include "live/areas.glsl"
uniform sampler2D uImage, uBeyond;
uniform vec4 uImageArea, uBeyondArea;

vec4 shade(vec2 uv) {
    vec2 here = livePlace(uv);
    vec2 turned = liveWithin(vec2(here.x, uFrame.y + uFrame.w - here.y).xyxy, uImageArea).xy;
    vec4 beyond = vec4(0.0), color = texture(uImage, turned);
#ifdef BEYOND
    beyond = texture(uBeyond, liveWithin(here.xyxy, uBeyondArea).xy);
#endif
    return turned == clamp(turned, 0.0, 1.0) ? color : beyond;
}
