// A part's material and its maps.

#import diorama::mesh::Placed

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
    blended: u32,
    // In the order of the maps below. The first row ends with the UV set.
    image_from_uv_rows: array<mat2x4f, 5>,
}

@group(1) @binding(1) var<uniform> material: Material;
@group(1) @binding(2) var base_color_map: texture_2d<f32>;
@group(1) @binding(3) var base_color_sampler: sampler;
@group(1) @binding(4) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(5) var metallic_roughness_sampler: sampler;
@group(1) @binding(6) var normal_map: texture_2d<f32>;
@group(1) @binding(7) var normal_sampler: sampler;
@group(1) @binding(8) var occlusion_map: texture_2d<f32>;
@group(1) @binding(9) var occlusion_sampler: sampler;
@group(1) @binding(10) var emissive_map: texture_2d<f32>;
@group(1) @binding(11) var emissive_sampler: sampler;

fn map_uv(map: u32, placed: Placed) -> vec2f {
    let rows = material.image_from_uv_rows[map];
    return vec4f(select(placed.uvs.xy, placed.uvs.zw, rows[0].w > 0.0), 1.0, 0.0) * rows + placed.offset_and_glow.xy;
}
