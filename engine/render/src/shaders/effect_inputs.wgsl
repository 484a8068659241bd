// What every pass of an effect reads. Its parameters follow, at binding 4.

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var smooth_sampler: sampler;
// Metres along the view's axis.
@group(1) @binding(2) var depths: texture_2d<f32>;
// What a built-in effect has worked out in earlier passes.
@group(1) @binding(3) var prepared: texture_2d<f32>;

fn source_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, smooth_sampler, uv, 0.0);
}

fn prepared_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(prepared, smooth_sampler, uv, 0.0);
}

// Keeps alpha, which says what is still to be tone mapped.
fn in_place_of_source(color: vec3f, uv: vec2f) -> vec4f {
    return vec4f(clamp(color, vec3f(0.0), vec3f(6e4)), source_at(uv).a);
}
