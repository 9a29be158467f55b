vec4 apply() { return source(vec2(NUDGE)); }
