#import diorama::common::LUMA
#import diorama::effect::{from_srgb, picture, to_srgb}

// Each step up doubles it.
#parameter brightness: f32 = 0 from -4 to 4
// Pulls light and dark apart, or below 1 together.
#parameter contrast: f32 = 1.1 from 0 to 3
// 0 is grey, and 1 leaves colours as they are.
#parameter saturation: f32 = 1.1 from 0 to 3
// Towards orange, or below 0 towards blue.
#parameter warmth: f32 = 0 from -1 to 1
// What white becomes.
#parameter highlights: color = 1, 1, 1
// What black becomes.
#parameter shadows: color = 0, 0, 0

fn apply(uv: vec2f) -> vec3f {
    let balanced = picture(uv) * exp2(parameters.brightness + parameters.warmth * vec3f(0.4, 0.0, -0.5));
    let saturated = mix(vec3f(dot(balanced, LUMA)), balanced, parameters.saturation);
    let contrasted = saturate((to_srgb(saturated) - 0.5) * parameters.contrast + 0.5);
    return mix(parameters.shadows.rgb, parameters.highlights.rgb, from_srgb(contrasted));
}
