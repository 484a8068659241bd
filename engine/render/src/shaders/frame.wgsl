#import diorama::common::normalize_or

struct Frame {
    // Depth is reversed: 1 at the near plane, 0 at the far one.
    clip_from_world: mat4x4f,
    eye: vec3f,
    is_orthographic: u32,
    forward: vec3f,
    seconds: f32,
    // From the middle of the picture to its edges; in perspective, one metre from the eye.
    half_right: vec3f,
    near: f32,
    half_up: vec3f,
    far: f32,
    size_px: vec2f,
    // The two axes of the world that lie in the grid's plane.
    grid_axes: vec2u,
    // These three are sRGB.
    grid_color: vec4f,
    background_top: vec4f,
    background_bottom: vec4f,
    grid_step: f32,
    grid_fade_radius: f32,
    has_background: u32,
    // Whether surfaces write their light as it is, to be tone mapped after the effects that need it.
    keeps_light: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// The direction advances one metre along the view's axis, so it is not a unit vector.
struct Ray {
    origin: vec3f,
    direction: vec3f,
}

fn ray_through(ndc: vec2f) -> Ray {
    let across = frame.half_right * ndc.x + frame.half_up * ndc.y;
    let parallel = f32(frame.is_orthographic);
    return Ray(frame.eye + across * parallel, frame.forward + across * (1.0 - parallel));
}

fn direction_to_eye(position: vec3f) -> vec3f {
    return select(normalize_or(frame.eye - position, -frame.forward), -frame.forward, frame.is_orthographic != 0u);
}
