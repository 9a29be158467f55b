// A picture of normals is premultiplied, and clear where all is flat. Red and green hold x and y
// on the grid, from -1 at 0 to 1 at alpha. Blue holds the gloss.

// From a texel of a twin, whose u and v rise along `across` and `down` on the grid.
vec4 turnedNormal(vec4 texel, vec2 across, vec2 down) {
    vec2 tilt = (255.0 * texel.rg - 128.0 * texel.a) / 127.0;
    tilt = tilt.x * across / max(length(across), 1e-12) + tilt.y * down / max(length(down), 1e-12);
    return vec4(0.5 * (tilt + texel.a), texel.ba);
}

// What a light is multiplied by. `slope` is the way to it, over its height.
float relief(vec4 texel, vec2 slope) {
    vec2 tilt = 2.0 * texel.rg - texel.a;
    vec3 normal = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0))), toLight = vec3(slope, 1.0);
    float diffuse = clamp(dot(normal, toLight), 0.0, 3.0);
    float shine = max(dot(normal, normalize(normalize(toLight) + vec3(0.0, 0.0, 1.0))), 0.0);
    for (int i = 0; i < 5; i++) shine *= shine;
    return diffuse + 4.0 * texel.b * shine * min(diffuse, 1.0);
}
