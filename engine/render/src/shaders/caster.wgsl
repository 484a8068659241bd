// Draws into a shadow map. Only masked materials run the fragment stage.

#import diorama::material::{material, base_color_map, base_color_sampler, map_uv}
#import diorama::mesh::{Placed, Vertex, place}

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

@vertex
fn project(vertex: Vertex) -> Placed {
    return place(vertex, clip_from_world);
}

@fragment
fn cut_out(placed: Placed) {
    let alpha = saturate(placed.color.a) * textureSample(base_color_map, base_color_sampler, map_uv(0u, placed)).a;
    if alpha * material.base_color.a < material.alpha_cutoff {
        discard;
    }
}
