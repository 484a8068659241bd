// The light that comes from all around: from the sky, or from an interior's colour or probe.

#import diorama::atmosphere::atmosphere
#import diorama::cube::{AMBIENT_LEVEL, ROUGHEST_LEVEL, ROUGHNESS_CURVE, in_cube}

struct Interior {
    box_from_world_rows: mat3x4f,
    half_size: vec3f,
    blend: f32,
    color: vec3f,
    // Its cube in `blurred`, or zero.
    probe: u32,
}

struct Surroundings {
    ambient: vec3f,
    reflected: vec3f,
}

@group(0) @binding(7) var<storage, read> interiors: array<Interior>;
@group(0) @binding(9) var sky_cube: texture_cube<f32>;
// The sky comes first.
@group(0) @binding(10) var blurred: texture_cube_array<f32>;
@group(0) @binding(11) var cube_sampler: sampler;

fn turned_with_sky(direction: vec3f) -> vec3f {
    let turn = atmosphere.sky_turn;
    return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

fn sky_towards(direction: vec3f) -> vec3f {
#ifdef CUBE_MAPS
    if atmosphere.sky_kind != 0u {
        return textureSample(sky_cube, cube_sampler, in_cube(turned_with_sky(direction))).rgb;
    }
#endif
    let depth = max(-direction.y, 0.0);
    let above = mix(atmosphere.zenith, atmosphere.horizon, exp2(-5.5 * max(direction.y, 0.0)));
    let below = mix(atmosphere.nadir, atmosphere.ground, exp2(-6.0 * depth));
    return mix(below, above, exp2(-70.0 * depth));
}

fn gradient_light(height: f32) -> vec3f {
    let slope = (atmosphere.ambient_above - atmosphere.ambient_below) * 0.5;
    let curve = (atmosphere.ambient_above + atmosphere.ambient_below) * 0.5 - atmosphere.ambient_beside;
    return atmosphere.ambient_beside + (slope + curve * height) * height;
}

// The gradient in a mirror, blurring into its light as the surface gets rougher.
fn gradient_reflection(height: f32, roughness: f32) -> vec3f {
    let blur = 0.02 + roughness * roughness * 2.0;
    let above = mix(atmosphere.horizon, atmosphere.zenith, saturate(height) * 0.6);
    // Paled like its light, or gold would look green under it.
    let paled = mix(above * atmosphere.reflection_gain, atmosphere.ambient_above * 1.15, 0.6 * f32(any(atmosphere.zenith != atmosphere.ground)));
    let sharp = mix(atmosphere.ground * atmosphere.reflection_gain, paled, smoothstep(-blur, blur, height));
    return mix(sharp, gradient_light(height), roughness);
}

fn from_cube(index: u32, normal: vec3f, mirrored: vec3f, roughness: f32) -> Surroundings {
    let level = pow(max(roughness, 1e-9), 1.0 / ROUGHNESS_CURVE) * ROUGHEST_LEVEL;
    return Surroundings(
        textureSampleLevel(blurred, cube_sampler, in_cube(normal), index, AMBIENT_LEVEL).rgb,
        textureSampleLevel(blurred, cube_sampler, in_cube(mirrored), index, level).rgb,
    );
}

// From the middle of the box to where a ray from inside meets it, so that reflections stay on their walls.
fn towards_wall(interior: Interior, position: vec3f, direction: vec3f) -> vec3f {
    let start = clamp(vec4f(position, 1.0) * interior.box_from_world_rows, -interior.half_size, interior.half_size);
    let along = vec4f(direction, 0.0) * interior.box_from_world_rows;
    let spans = (interior.half_size - start * sign(along)) / max(abs(along), vec3f(1e-6));
    return (interior.box_from_world_rows * (start + along * min(spans.x, min(spans.y, spans.z)))).xyz;
}

fn surroundings_at(position: vec3f, normal: vec3f, mesh_normal: vec3f, mirrored: vec3f, roughness: f32) -> Surroundings {
    var around = Surroundings(gradient_light(normal.y), gradient_reflection(mirrored.y, roughness));
#ifdef CUBE_MAPS
    if atmosphere.sky_kind != 0u {
        let sky = from_cube(0u, turned_with_sky(normal), turned_with_sky(mirrored), roughness);
        around = Surroundings(sky.ambient * atmosphere.sky_light, sky.reflected * atmosphere.sky_light);
    }
#endif
#ifndef NO_INTERIORS
    for (var index = 0u; index < atmosphere.interior_count; index++) {
        let interior = interiors[index];
        // Asking in front of the surface keeps the two faces of a thin wall apart.
        let in_box = vec4f(position + mesh_normal * interior.blend, 1.0) * interior.box_from_world_rows;
        let outside = smoothstep(0.0, interior.blend, length(max(abs(in_box) - interior.half_size, vec3f(0.0))));
        var own = Surroundings(interior.color, interior.color);
#ifdef CUBE_MAPS
        if interior.probe != 0u && outside < 1.0 {
            own = from_cube(interior.probe, normal, towards_wall(interior, position, mirrored), roughness);
        }
#endif
        around = Surroundings(mix(own.ambient, around.ambient, outside), mix(own.reflected, around.reflected, outside));
    }
#endif
    return around;
}
