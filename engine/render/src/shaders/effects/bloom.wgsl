#import diorama::effect::picture
#import diorama::effect_inputs::prepared_at

// How much glow is added.
#parameter strength: f32 = 0.6 from 0 to 4
// Only what is brighter than this glows. 1 is a fully lit white.
#parameter threshold: f32 = 1 from 0 to 10
// How far the glow reaches.
#parameter spread: f32 = 0.6 from 0 to 1

fn apply(uv: vec2f) -> vec3f {
    return picture(uv) + prepared_at(uv).rgb * parameters.strength;
}
