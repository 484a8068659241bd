// The lights in view, and which of them may reach each cell of it.

#import diorama::frame::frame

struct Light {
    position: vec3f,
    // Zero for a directional light.
    range: f32,
    direction: vec3f,
    cone_scale: f32,
    color: vec3f,
    cone_offset: f32,
    first_map: u32,
    // Zero while it casts no shadows.
    map_count: u32,
    shadow_strength: f32,
}

@group(0) @binding(12) var<storage, read> lights: array<Light>;

struct Clusters {
    cells: vec3u,
    words_per_cell: u32,
    first_depth: f32,
    slices_per_doubling: f32,
    // For each cell, a bit for each light that may reach it.
    words: array<u32>,
}

@group(0) @binding(8) var<storage, read> clusters: Clusters;

fn cell_at(position: vec3f) -> u32 {
    let clip = frame.clip_from_world * vec4f(position, 1.0);
    let depth = dot(position - frame.eye, frame.forward) - clusters.first_depth;
    let across = saturate(clip.xy / clip.w * 0.5 + 0.5) * vec2f(clusters.cells.xy);
    let cell = min(vec3u(vec3f(across, log2(1.0 + max(depth, 0.0)) * clusters.slices_per_doubling)), clusters.cells - 1u);
    return (cell.z * clusters.cells.y + cell.y) * clusters.cells.x + cell.x;
}
