// The sky, the light that it gives, and fog. Colours are linear, and depend only on a direction's height.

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
}

struct Interior {
    box_from_world_rows: mat3x4f,
    half_size: vec3f,
    blend: f32,
    color: vec3f,
}

@group(0) @binding(6) var<uniform> atmosphere: Atmosphere;
@group(0) @binding(7) var<storage, read> interiors: array<Interior>;

fn sky_color(height: f32) -> vec3f {
    let depth = max(-height, 0.0);
    let sky = mix(atmosphere.zenith, atmosphere.horizon, exp2(-5.5 * max(height, 0.0)));
    let ground = mix(atmosphere.nadir, atmosphere.ground, exp2(-6.0 * depth));
    return mix(ground, sky, exp2(-70.0 * depth));
}

fn ambient_light(height: f32) -> vec3f {
    let slope = (atmosphere.ambient_above - atmosphere.ambient_below) * 0.5;
    let curve = (atmosphere.ambient_above + atmosphere.ambient_below) * 0.5 - atmosphere.ambient_beside;
    return atmosphere.ambient_beside + (slope + curve * height) * height;
}

// The sky in a mirror, blurring into the ambient light as the surface gets rougher.
fn reflected_sky(height: f32, roughness: f32) -> vec3f {
    let blur = 0.02 + roughness * roughness * 2.0;
    let sky = mix(atmosphere.horizon, atmosphere.zenith, saturate(height) * 0.6);
    let sharp = mix(atmosphere.ground, sky, smoothstep(-blur, blur, height)) * atmosphere.reflection_gain;
    return mix(sharp, ambient_light(height), roughness);
}

// The light that interiors give a surface, and in alpha the share of the sky's that they leave.
fn indoor_light(position: vec3f, normal: vec3f) -> vec4f {
    var light = vec4f(0.0, 0.0, 0.0, 1.0);
    for (var index = 0u; index < atmosphere.interior_count; index++) {
        let interior = interiors[index];
        // Asking in front of the surface keeps the two faces of a thin wall apart.
        let in_box = vec4f(position + normal * interior.blend, 1.0) * interior.box_from_world_rows;
        let outside = length(max(abs(in_box) - interior.half_size, vec3f(0.0)));
        light = mix(vec4f(interior.color, 0.0), light, smoothstep(0.0, interior.blend, outside));
    }
    return light;
}

// Lays over `color` the fog along a ray. It comes after tone mapping, so that it matches a sky of its colour.
fn fogged(color: vec3f, origin: vec3f, direction: vec3f, span: f32) -> vec3f {
    if atmosphere.fog_density == 0.0 {
        return color;
    }
    let rise = abs(direction.y) * span;
    let low = origin.y + min(direction.y, 0.0) * span - atmosphere.fog_height;
    let share_above = select(f32(low > 0.0), saturate((low + rise) / rise), rise > 1e-4);
    // The mean of the exponential over the part of the ray that is above the fog's height.
    let climb = max(rise * share_above / atmosphere.fog_scale, 1e-3);
    let thinned = exp(-max(low, 0.0) / atmosphere.fog_scale) * (1.0 - exp(-climb)) / climb;
    let depth = atmosphere.fog_density * span * mix(1.0, thinned, share_above);
    return mix(saturate(atmosphere.fog_color * atmosphere.exposure), saturate(color), exp(-depth));
}

fn seen_through_fog(color: vec3f, position: vec3f) -> vec3f {
    let to_eye = direction_to_eye(position);
    return fogged(color, position, to_eye, max(dot(frame.eye - position, to_eye), 0.0));
}
