// An effect: it gives the colour of each point of the picture.

#import diorama::effect::{picture, picture_size}

// How far red and blue part at the edges, in pixels.
#parameter spread: f32 = 6 from 0 to 50

fn apply(uv: vec2f) -> vec3f {
    let shift = (uv - 0.5) * 2.0 * parameters.spread / picture_size();
    return vec3f(picture(uv - shift).r, picture(uv).g, picture(uv + shift).b);
}
