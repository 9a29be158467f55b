
// For a user's shader that asks where it is in its frame. It draws nothing of its own beyond that.
uniform vec4 uFrame;

vec4 apply() {
    vec2 share = (fullSizePosition() - uFrame.xy) / (uFrame.zw - uFrame.xy);
    vTextureCoord = vec2(share.x, 1.0 - share.y);
    vec4 own = unframed(), beyond = BEYOND;
    return all(greaterThanEqual(share, vec2(0.0))) && all(lessThan(share, vec2(1.0))) ? own : beyond;
}
