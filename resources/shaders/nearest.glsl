// Drivers differ on which side takes a pixel centre that lies on an edge, and the texels may
// disagree with the edge. So a corner of nearest-sampled art keeps this far from any centre.
const float CLEARANCE = 1.0 / 64.0;

vec2 offCentre(vec2 grid) {
    vec2 centre = floor(grid) + 0.5, away = grid - centre;
    vec2 side = step(CLEARANCE / 8.0, away) * 2.0 - 1.0;
    return centre + side * max(abs(away), CLEARANCE);
}
