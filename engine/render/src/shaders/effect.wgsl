// What a project's effect may import. All of it is promised to stay.

#import diorama::common::{linear_from_srgb, srgb_from_linear}
#import diorama::effect_inputs::{depths, source_at}
#import diorama::frame::{frame, ray_through}

// The linear colour at a point from (0, 0) at the top left to (1, 1).
fn picture(uv: vec2f) -> vec3f {
    return source_at(uv).rgb;
}

fn picture_size() -> vec2f {
    return frame.size_px;
}

// Metres along the view's axis; the far distance where there is only sky.
fn depth_at(uv: vec2f) -> f32 {
    let size = textureDimensions(depths);
    return textureLoad(depths, min(vec2u(saturate(uv) * vec2f(size)), size - 1u), 0).r;
}

fn position_at(uv: vec2f) -> vec3f {
    let ray = ray_through((uv - 0.5) * vec2f(2.0, -2.0));
    return ray.origin + ray.direction * depth_at(uv);
}

fn time() -> f32 {
    return frame.seconds;
}

fn to_srgb(color: vec3f) -> vec3f {
    return srgb_from_linear(max(color, vec3f(0.0)));
}

fn from_srgb(color: vec3f) -> vec3f {
    return linear_from_srgb(max(color, vec3f(0.0)));
}
