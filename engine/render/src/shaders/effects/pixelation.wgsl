#import diorama::effect::{picture, picture_size}

// The side of a block, in pixels.
#parameter size: f32 = 4 from 1 to 128

fn apply(uv: vec2f) -> vec3f {
    let side = round(parameters.size);
    return picture((floor(uv * picture_size() / side) + 0.5) * side / picture_size());
}
