// Draws into a shadow map. Only masked materials run the fragment stage.

struct LightView {
    clip_from_world: mat4x4f,
}

@group(0) @binding(0) var<uniform> frame: LightView;

@fragment
fn cut_out(placed: Placed) {
    let alpha = saturate(placed.color.a) * textureSample(base_color_map, base_color_sampler, map_uv(0u, placed.uvs)).a;
    if alpha * material.base_color.a < material.alpha_cutoff {
        discard;
    }
}
