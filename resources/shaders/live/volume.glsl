// A cube of colours, whose slices lie one below the other in a flat texture.
vec4 liveVolume(sampler2D slices, vec3 place) {
    float side = float(textureSize(slices, 0).x), depth = clamp(place.z * side - 0.5, 0.0, side - 1.0);
    vec2 first = vec2(place.x, (floor(depth) + place.y) / side);
    return mix(texture(slices, first), texture(slices, first + vec2(0.0, 1.0 / side)), fract(depth));
}
