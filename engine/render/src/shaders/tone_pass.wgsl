#import diorama::effect_inputs::source_at
#import diorama::screen::{Screen, uv_from_ndc}
#import diorama::tone::tone_map

@fragment
fn map_tones(screen: Screen) -> @location(0) vec4f {
    let pixel = source_at(uv_from_ndc(screen.ndc));
    return vec4f(mix(saturate(pixel.rgb), saturate(tone_map(pixel.rgb)), saturate(pixel.a)), 1.0);
}
