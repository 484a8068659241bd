// Places the vertices of one part of a model, for many objects at once.

#import diorama::common::normalize_or
#import diorama::posing::posed

struct Instance {
    world_from_model_rows: mat3x4f,
    // Base colour in x and y, metallic and roughness in z, emissive and the bits that say which are set in w.
    overrides: vec4u,
    // Two half floats.
    tiling: u32,
    // Two signed fractions of 2.
    offset: u32,
    glow: f32,
    pose: u32,
}

// The bit of `overrides.w` after those.
const IGNORES_SHADOWS: u32 = 1u << 28u;

@group(0) @binding(1) var<storage, read> instances: array<Instance>;

struct Vertex {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) slot: u32,
}

struct Placed {
    // Invariant, so that the selection's mask lands on exactly the depths that its surfaces wrote.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    // Centroid sampling keeps a pixel on an edge from extrapolating the normal into a glint.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat) overrides: vec4u,
    @location(5) @interpolate(flat) offset_and_glow: vec3f,
}

fn place(vertex: Vertex, clip_from_world: mat4x4f) -> Placed {
    let instance = instances[vertex.slot];
    let own = posed(vertex.index, vertex.position, vertex.normal, instance.pose);
    let in_model = vec4f(own.position, 1.0) * own.model_from_mesh_rows;
    let position = vec4f(in_model, 1.0) * instance.world_from_model_rows;
    let normal = turn_normal(turn_normal(own.normal, own.model_from_mesh_rows), instance.world_from_model_rows);
    let clip = clip_from_world * vec4f(position, 1.0);
    let uvs = vec4f(vertex.uvs.xy * two_halves(instance.tiling), vertex.uvs.zw);
    let offset_and_glow = vec3f(unpack2x16snorm(instance.offset) * 2.0, instance.glow);
    return Placed(clip, position, normal, uvs, vertex.color, instance.overrides, offset_and_glow);
}

// `unpack2x16float`, which not every Vulkan driver has.
fn two_halves(both: u32) -> vec2f {
    let bits = vec2u(both, both >> 16u);
    return bitcast<vec2f>(((bits & vec2u(0x8000u)) << vec2u(16u)) | ((bits & vec2u(0x7fffu)) << vec2u(13u))) * 0x1p112f;
}

fn instance_color(overrides: vec4u) -> vec4f {
    return vec4f(unpack2x16unorm(overrides.x), unpack2x16unorm(overrides.y));
}

// By the cofactor matrix, which unlike the inverse transpose exists where a scale is zero.
fn turn_normal(normal: vec3f, rows: mat3x4f) -> vec3f {
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    let mirrored = dot(rows[0].xyz, cofactors[0]) < 0.0;
    return normalize_or(select(normal, -normal, mirrored) * cofactors, normal);
}
