// Draws one face of one level of a blurred cube. The instance is the level times six, plus the face.

#import diorama::common::TAU
#import diorama::cube::{AMBIENT_LEVEL, ROUGHEST_LEVEL, ROUGHNESS_CURVE, direction_on_face}
#import diorama::screen::Screen

@group(0) @binding(0) var sharp: texture_cube<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

const GOLDEN_TURN = 0.618034;

// The level whose texels cover a solid angle. Reading from it keeps a small sun from speckling the result.
fn level_covering(solid_angle: f32) -> f32 {
    let side = f32(textureDimensions(sharp).x);
    return max(0.5 * log2(solid_angle * 3.0 * side * side / TAU), 0.0);
}

@fragment
fn blur(screen: Screen) -> @location(0) vec4f {
    let normal = direction_on_face(screen.instance % 6u, screen.ndc);
    let level = f32(screen.instance / 6u);
    let pixel = length(dpdx(normal));
    let finest = level_covering(pixel * pixel);
    if level == 0.0 {
        return textureSampleLevel(sharp, smooth_sampler, normal, finest);
    }
    let across = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.99)));
    let basis = mat3x3f(across, cross(normal, across), normal);
    let alpha = pow(level / ROUGHEST_LEVEL, 2.0 * ROUGHNESS_CURVE);
    let count = 8.0 * exp2(level + f32(level == AMBIENT_LEVEL));
    var sum = vec4f(0.0);
    for (var index = 0.5; index < count; index += 1.0) {
        let share = index / count;
        // Spread by the cosine for ambient light, and else by GGX, seen head on.
        var height = sqrt(1.0 - share);
        var density = 2.0 * height / TAU;
        var weight = 1.0;
        if level != AMBIENT_LEVEL {
            let halfway_squared = (1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share);
            let spread = alpha / (halfway_squared * (alpha * alpha - 1.0) + 1.0);
            height = 2.0 * halfway_squared - 1.0;
            density = spread * spread / (2.0 * TAU);
            weight = max(height, 0.0);
        }
        let turn = TAU * fract(index * GOLDEN_TURN);
        let towards = basis * vec3f(vec2f(cos(turn), sin(turn)) * sqrt(max(1.0 - height * height, 0.0)), height);
        let coarseness = max(level_covering(2.0 / (count * density)), finest - 1.0);
        sum += vec4f(textureSampleLevel(sharp, smooth_sampler, towards, coarseness).rgb, 1.0) * weight;
    }
    return sum / sum.a;
}
