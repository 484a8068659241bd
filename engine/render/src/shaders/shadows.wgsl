// How much of a light reaches a point, from the light's maps in the atlas.

#import diorama::lights::Light

struct ShadowMap {
    clip_from_world: mat4x4f,
    // For a cascade, the centre and radius of the ball in which it is used.
    ball: vec4f,
    // Its place in the atlas, in texels.
    corner: vec2f,
    side: f32,
    // In metres; in perspective, one metre from the light.
    texel_size: f32,
    softness: f32,
    bias: f32,
}

@group(0) @binding(3) var<storage, read> shadow_maps: array<ShadowMap>;
@group(0) @binding(4) var shadow_atlas: texture_depth_2d;
@group(0) @binding(5) var shadow_sampler: sampler_comparison;

// The share of a cascade's radius over which it fades into the next.
const CASCADE_BLEND: f32 = 0.12;

fn unshadowed(light: Light, position: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    var index = light.first_map;
    let end = index + light.map_count;
    var texel_scale = 1.0;
    var weight = 1.0;
    if light.range > 0.0 {
        texel_scale = distance(light.position, position);
        if light.map_count > 1u {
            index += cube_face(lifted(index, position, normal, to_light, texel_scale) - light.position);
        }
    } else {
        for (; index < end; index++) {
            let ball = shadow_maps[index].ball;
            weight = saturate((1.0 - distance(ball.xyz, position) / ball.w) / CASCADE_BLEND);
            if weight > 0.0 {
                break;
            }
        }
    }
    var blocked = 0.0;
    var left = 1.0;
    for (; index < end && left > 0.0; index++) {
        blocked += left * weight * blocked_in(index, lifted(index, position, normal, to_light, texel_scale));
        left *= 1.0 - weight;
        weight = 1.0;
    }
    return 1.0 - blocked * light.shadow_strength;
}

fn cube_face(direction: vec3f) -> u32 {
    let size = abs(direction);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return axis * 2u + u32(direction[axis] < 0.0);
}

// Just far enough off the surface that no texel under the filter holds the surface itself. Moving along
// the normal, rather than towards the light, keeps a shadow joined to what casts it.
fn lifted(index: u32, position: vec3f, normal: vec3f, to_light: vec3f, texel_scale: f32) -> vec3f {
    let reach = (shadow_maps[index].softness * 0.5 + 1.0) * 1.42;
    let slope = length(cross(normal, to_light));
    let texel = shadow_maps[index].texel_size * texel_scale * shadow_maps[index].bias;
    return position + (normal * reach * slope + to_light * 0.5) * texel;
}

fn blocked_in(index: u32, position: vec3f) -> f32 {
    let clip = shadow_maps[index].clip_from_world * vec4f(position, 1.0);
    let ndc = clip.xyz / clip.w;
    let side = shadow_maps[index].side;
    let corner = shadow_maps[index].corner;
    let softness = shadow_maps[index].softness;
    let steps = ceil(softness);
    let first = (ndc.xy * vec2f(0.5, -0.5) + 0.5) * side - softness * 0.5;
    let stride = softness / max(steps, 1.0);
    let uv_from_texel = 1.0 / vec2f(textureDimensions(shadow_atlas));
    var lit = 0.0;
    for (var y = 0.0; y <= steps; y += 1.0) {
        for (var x = 0.0; x <= steps; x += 1.0) {
            let texel = corner + clamp(first + vec2f(x, y) * stride, vec2f(0.5), vec2f(side - 0.5));
            lit += textureSampleCompareLevel(shadow_atlas, shadow_sampler, texel * uv_from_texel, saturate(ndc.z));
        }
    }
    return 1.0 - lit / ((steps + 1.0) * (steps + 1.0));
}
