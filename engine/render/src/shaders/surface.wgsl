// What a project's surface shader may import. All of it is promised to stay.

#import diorama::frame::{frame, direction_to_eye}
#import diorama::material::{base_color_map, base_color_sampler, normal_map, normal_sampler}

// One point of a surface, in the world. Colours are linear.
struct Surface {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec3f,
    alpha: f32,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    emissive: vec3f,
}

fn time() -> f32 {
    return frame.seconds;
}

fn to_eye(position: vec3f) -> vec3f {
    return direction_to_eye(position);
}

fn color_map_at(uv: vec2f) -> vec4f {
    return textureSample(base_color_map, base_color_sampler, uv);
}

fn normal_map_at(uv: vec2f) -> vec3f {
    return textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
}
