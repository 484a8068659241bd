#import diorama::effect::{depth_at, picture}
#import diorama::effect_inputs::{prepared, prepared_at}

// How dark creases and corners get.
#parameter strength: f32 = 1 from 0 to 4
// How far apart, in metres, two surfaces still darken each other.
#parameter radius: f32 = 0.6 from 0.01 to 10

fn apply(uv: vec2f) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(prepared));
    let depth = depth_at(uv);
    var sum = vec2f(1e-4);
    for (var index = 0u; index < 16u; index++) {
        let other = uv + (vec2f(f32(index % 4u), f32(index / 4u)) - 1.5) * texel;
        let weight = saturate(1.0 - abs(depth_at(other) - depth) / (0.25 * parameters.radius + 0.01 * abs(depth)));
        sum += vec2f(prepared_at(other).r, 1.0) * weight;
    }
    return picture(uv) * pow(max(sum.x / sum.y, 1e-4), parameters.strength);
}
