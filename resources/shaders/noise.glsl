// Uniform in 0..1, and the same on every GPU, since it uses only integers.
float noise(ivec3 cell) {
    uvec3 bits = uvec3(cell);
    uint hash = bits.x * 0x9E3779B1u + bits.y * 0x85EBCA77u + bits.z * 0xC2B2AE3Du + 0x27D4EB2Fu;
    hash = (hash ^ (hash >> 16)) * 0x7FEB352Du;
    hash = (hash ^ (hash >> 15)) * 0x846CA68Bu;
    return float((hash ^ (hash >> 16)) >> 8) / 16777216.0;
}
