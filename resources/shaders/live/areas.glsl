// Boxes in a chain's space. A texture covers its area, with its top row at v = 0.
uniform vec4 uArea, uFrame;

vec2 livePlace(vec2 uv) { return mix(uArea.xy, uArea.zw, uv); }
vec4 liveWithin(vec4 box, vec4 area) { return (box - area.xyxy) / (area.zw - area.xy).xyxy; }

// From gl_FragCoord, which counts upwards, to the texture of an area.
vec4 liveLookup(vec4 area) { return vec4(1.0, -1.0, -area.xy) / (area.zw - area.xy).xyxy; }
