// What an opaque pixel writes. While the frame keeps light, alpha is the share of it that is still to be tone mapped.

#import diorama::atmosphere::{atmosphere, fogged}
#import diorama::frame::frame
#import diorama::tone::tone_map

fn pixel_of_light(light: vec3f, clear: f32) -> vec4f {
    // Half floats end at 65,504.
    let exposed = clamp(light * atmosphere.exposure, vec3f(0.0), vec3f(6e4));
    if frame.keeps_light != 0u {
        return vec4f(fogged(exposed, clear), clear);
    }
    return vec4f(fogged(saturate(tone_map(exposed)), clear), 1.0);
}

// For a colour that is to show as it is.
fn pixel_of_color(color: vec3f, clear: f32) -> vec4f {
    return vec4f(fogged(saturate(color), clear), f32(frame.keeps_light == 0u));
}
