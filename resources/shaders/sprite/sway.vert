// Follows quad.vert, whose main() is then placeQuad(). It widens the quad, so nothing is cut off.
uniform float uSway, uSpeed, uTime;
flat out float vLean;

// From -1 to 1: gusts that travel to the right, and a flutter that differs between neighbours.
float wind(vec2 place, float phase) {
    return 0.65 * sin(phase - place.x / 140.0) + 0.35 * sin(2.0 * phase + place.x / 17.0 + place.y / 29.0);
}

void main() {
    placeQuad();
    vLocal.x += (2.0 * vLocal.x - 1.0) * uSway;
    gl_Position = clipPosition(onGrid(aOrigin + mat2(aAxes) * vLocal));
    // A flipped picture leans with the same wind.
    float facing = aAxes.x < 0.0 ? -1.0 : 1.0;
    vLean = uSway * facing * wind(aOrigin + mat2(aAxes) * vec2(0.5, 1.0), uSpeed * uTime);
}
