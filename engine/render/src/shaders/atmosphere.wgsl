// The sky's colours, and fog. Colours are linear.

#import diorama::frame::{frame, direction_to_eye}

struct Atmosphere {
    zenith: vec3f,
    horizon: vec3f,
    ground: vec3f,
    nadir: vec3f,
    // What a white surface reflects when it faces up, sideways and down.
    ambient_above: vec3f,
    ambient_beside: vec3f,
    ambient_below: vec3f,
    fog_color: vec3f,
    fog_density: f32,
    fog_height: f32,
    fog_scale: f32,
    exposure: f32,
    tone_mapping: u32,
    reflection_gain: f32,
    interior_count: u32,
    // The cosine and sine of the turn of the sky's images.
    sky_turn: vec2f,
    sky_light: f32,
    // 0 for colours, 1 for images and 2 for images of unbounded light.
    sky_kind: u32,
}

@group(0) @binding(6) var<uniform> atmosphere: Atmosphere;

// How much of what lies at the end of a ray shows through the fog.
fn clearness(origin: vec3f, direction: vec3f, span: f32) -> f32 {
#ifdef NO_FOG
    return 1.0;
#else
    if atmosphere.fog_density == 0.0 {
        return 1.0;
    }
    let rise = abs(direction.y) * span;
    let low = origin.y + min(direction.y, 0.0) * span - atmosphere.fog_height;
    let share_above = select(f32(low > 0.0), saturate((low + rise) / rise), rise > 1e-4);
    // The mean of the exponential over the part of the ray that is above the fog's height.
    let climb = max(rise * share_above / atmosphere.fog_scale, 1e-3);
    let thinned = exp(-max(low, 0.0) / atmosphere.fog_scale) * (1.0 - exp(-climb)) / climb;
    return exp(-atmosphere.fog_density * span * mix(1.0, thinned, share_above));
#endif
}

fn clearness_at(position: vec3f) -> f32 {
    let to_eye = direction_to_eye(position);
    return clearness(position, to_eye, max(dot(frame.eye - position, to_eye), 0.0));
}

// Fog is not tone mapped, so that it matches a sky of its colour.
fn fogged(color: vec3f, clear: f32) -> vec3f {
    return mix(saturate(atmosphere.fog_color * atmosphere.exposure), color, clear);
}
