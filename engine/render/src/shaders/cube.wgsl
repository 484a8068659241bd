// Cube maps, which are left-handed: their Z is the world's −Z.

// The levels of a blurred cube up to this one hold reflections, from a mirror's to the roughest.
const ROUGHEST_LEVEL: f32 = 4.0;
// What a white surface reflects when it faces each way.
const AMBIENT_LEVEL: f32 = 5.0;
// Spends more levels on smooth surfaces.
const ROUGHNESS_CURVE: f32 = 1.4;

fn in_cube(direction: vec3f) -> vec3f {
    return direction * vec3f(1.0, 1.0, -1.0);
}

// In the cube's space.
fn direction_on_face(face: u32, ndc: vec2f) -> vec3f {
    let outward = 1.0 - 2.0 * f32(face & 1u);
    switch face >> 1u {
        case 0u: { return normalize(vec3f(outward, ndc.y, -outward * ndc.x)); }
        case 1u: { return normalize(vec3f(ndc.x, outward, -outward * ndc.y)); }
        default: { return normalize(vec3f(outward * ndc.x, ndc.y, outward)); }
    }
}
