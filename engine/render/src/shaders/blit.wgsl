#import diorama::common::linear_from_srgb
#import diorama::screen::{Screen, uv_from_ndc}

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

@fragment
fn copy(screen: Screen) -> @location(0) vec4f {
    let color = textureSample(image, smooth_sampler, uv_from_ndc(screen.ndc));
#ifdef DECODE_SRGB
    return vec4f(linear_from_srgb(color.rgb), color.a);
#else
    return color;
#endif
}
