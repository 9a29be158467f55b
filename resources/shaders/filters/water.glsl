// In the water's space, the line is y = 0.
uniform vec4 uToWater, uFromWater, uColor, uShores;
uniform vec2 uWaterOrigin;
uniform float uPixel, uAmount, uFading, uRipple, uWavelength, uPhase;

// At most 1 each way. Waves crowd and flatten towards the line, as they do towards a horizon.
vec2 waves(vec2 place) {
    float depth = max(place.y, 0.0);
    float row = 125.66371 * sqrt(depth) / uWavelength, across = place.x / uWavelength;
    float swell = sin(0.23 * across + 0.37 * row + uPhase);
    float first = sin(row + 1.9 * swell - 2.0 * uPhase);
    float second = sin(1.618 * row - 0.31 * across - 1.3 * swell - 3.0 * uPhase);
    vec2 move = vec2(first * (0.45 + 0.25 * swell) + 0.3 * second, 0.8 * second + 0.2 * first);
    return move * depth / (depth + 24.0);
}

vec4 apply() {
    vec2 here = mat2(uToWater) * (fullSizePosition() - uWaterOrigin);
    vec2 seen = vec2(here.x, -here.y);
#if RIPPLES
    // Waves do not reach past the edges of a backdrop that ends with the stage.
    vec2 low = min(uShores.xy + uPixel, seen), high = max(uShores.zw - uPixel, seen);
    seen = clamp(seen + uRipple * waves(here), low, high);
    seen.y = min(seen.y, -0.5 * uPixel);
#endif
    float share = clamp(here.y / uPixel + 0.5, 0.0, 1.0) * clamp(1.0 - here.y * uFading, 0.0, 1.0);
    return mix(source(), above(mat2(uFromWater) * (seen - here)) * uColor, share * uAmount);
}
