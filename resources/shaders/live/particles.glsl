// An emitter's particles from the time alone: the same ones that the editor shows.
// Points are complex numbers. A 64-bit number is its low and its high half.
uniform float uTime, uInterval, uSlots, uPerPeriod, uPeriod, uDuration, uFirst, uStretch, uAspect, uOval;
uniform vec2 uBirthArea, uGravity;
uniform vec4 uStartColor, uEndColor;
// For each random choice: its stream, in four parts of 16 bits; its mean and its variance.
uniform vec4 uStreams[13];
uniform vec2 uVaried[13];
#ifdef AGES
uniform vec4 uTints[AGES];
uniform float uSizes[AGES];
#endif
#ifdef STOPS
// The emitter's place and x axis at even times; the last of those times, and where it loops to.
uniform vec4 uWay[STOPS];
uniform vec2 uWayTimes;
#endif
const int X = 0, Y = 1, LIFESPAN = 2, ANGLE = 3, SPEED = 4, RADIAL = 5, TANGENTIAL = 6;
const int SIZE = 7, ROTATION = 9, ALPHA = 11;
const float STEP = 1.0 / 60.0, HAIR = 1e-3;

uvec2 product(uvec2 a, uvec2 b) {
    uvec2 low = uvec2(a.x, b.x) & 65535u, high = uvec2(a.x, b.x) >> 16u;
    uint middle = high.x * low.y + (low.x * low.y >> 16u);
    uint carried = high.x * high.y + (middle >> 16u) + (low.x * high.y + (middle & 65535u) >> 16u);
    return uvec2(a.x * b.x, carried + a.x * b.y + a.y * b.x);
}

uvec2 folded(uvec2 bits, uint shift) {
    return bits ^ uvec2(bits.x >> shift | bits.y << 32u - shift, bits.y >> shift);
}

// By the mixing function of SplitMix64.
float varied(int choice, int index) {
    if (uVaried[choice].y == 0.0) return uVaried[choice].x;
    uvec4 stream = uvec4(uStreams[choice]);
    uvec2 bits = product(uvec2(index, index >> 31), uvec2(0x7F4A7C15u, 0x9E3779B9u));
    uint low = bits.x + (stream.x | stream.y << 16u);
    bits = uvec2(low, bits.y + (stream.z | stream.w << 16u) + uint(low < bits.x));
    bits = product(folded(bits, 30u), uvec2(0x1CE4E5B9u, 0xBF58476Du));
    bits = product(folded(bits, 27u), uvec2(0x133111EBu, 0x94D049BBu));
    return uVaried[choice].x + uVaried[choice].y * float(int(bits.y)) / 2147483648.0;
}

float overLife(int choice, int index, float progress, float low, float high) {
    return mix(clamp(varied(choice, index), low, high), clamp(varied(choice + 1, index), low, high), progress);
}

vec2 times(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
vec2 heading(float angle) { return vec2(cos(angle), sin(angle)); }

// A way and a velocity, later under a steady pull.
vec4 moved(vec4 state, vec2 pull, float seconds) {
    return state + vec4(state.zw + pull * seconds / 2.0, pull) * seconds;
}

#ifdef STOPS
vec4 emitterAt(float time) {
    float end = uWayTimes.x, back = uWayTimes.y;
    time = time > end && back < end ? back + mod(time - back, end - back) : time;
    float stop = clamp(time / end, 0.0, 1.0) * float(STOPS - 1);
    int before = min(int(stop), STOPS - 2);
    return mix(uWay[before], uWay[before + 1], stop - float(before));
}
#endif

vec2 place(int slot, vec2 corner, out vec4 color) {
    float laps = uPeriod > 0.0 ? floor(uTime / uPeriod) * uPeriod : 0.0;
    float steps = floor(max(uTime - laps, 0.0) / STEP + HAIR);
    float number = floor(steps * STEP / uInterval + HAIR) + 1.0 - uSlots + float(slot);
    float birth = number * uInterval, age = max(steps * STEP - birth, 0.0);
    int index = int(uPerPeriod > 0.0 ? floor(mod(number + 0.5, uPerPeriod)) : number);
    float progress = age / max(varied(LIFESPAN, index), 1e-9);
    color = vec4(0.0);
    bool born = float(slot) < uSlots && number >= uFirst && float(index) + HAIR < uDuration / uInterval;
    if (!born || progress >= 1.0) return vec2(0.0);

    vec4 state = vec4(0.0, 0.0, varied(SPEED, index) * heading(radians(varied(ANGLE, index))));
#ifdef STEERED
    float first = min(ceil(birth / STEP - HAIR), steps);
    vec2 push = vec2(varied(RADIAL, index), varied(TANGENTIAL, index));
    float lead = first * STEP - birth;
    state = moved(state, uGravity, lead > HAIR * STEP ? lead : 0.0);
    for (int i = 0; i < int(steps - first); i++)
        state = moved(state, uGravity + times(push, state.xy / max(length(state.xy), 1e-9)), STEP);
#else
    state = moved(state, uGravity, age);
#endif
    vec2 home = vec2(varied(X, index), varied(Y, index));
    if (uOval > 0.0) home = sqrt(abs(home.x)) * heading(radians(180.0) * home.y);

    float size = overLife(SIZE, index, progress, 0.0, 1e30);
    color = mix(uStartColor, uEndColor, progress);
    color.a *= overLife(ALPHA, index, progress, 0.0, 1.0);
#ifdef AGES
    float entry = progress * float(AGES - 1);
    size *= mix(uSizes[int(entry)], uSizes[int(entry) + 1], fract(entry));
    color *= mix(uTints[int(entry)], uTints[int(entry) + 1], fract(entry));
#endif
    color.rgb *= color.a;
    vec2 across = size * heading(radians(overLife(ROTATION, index, progress, -1e30, 1e30)));
    if (uStretch != 1.0 && state.zw != vec2(0.0)) across = times(across, normalize(state.zw));
    vec2 point = home * uBirthArea / 2.0 + state.xy + times(across, (corner - 0.5) * vec2(uStretch, uAspect));
#ifdef STOPS
    birth += laps;
    vec4 then = emitterAt(birth < 0.0 && uPeriod > 0.0 ? mod(birth, uPeriod) : birth), now = emitterAt(uTime);
    point = times(then.xy + times(then.zw, point) - now.xy, now.zw * vec2(1.0, -1.0)) / max(dot(now.zw, now.zw), 1e-12);
#endif
    return point;
}
