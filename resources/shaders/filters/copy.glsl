vec4 apply() { return source(); }
