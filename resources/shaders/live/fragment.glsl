// In place of compose.glsl, where an export runs one of the renderer's shaders as a function.
uniform float uTime;
vec4 liveFragment, liveColor;
bool liveDiscarded = false;
#define gl_FragCoord liveFragment
#define discard liveDiscarded = true

void emit(vec4 color) { liveColor = color; }
vec4 liveResult() { return liveDiscarded ? vec4(0.0) : liveColor; }
