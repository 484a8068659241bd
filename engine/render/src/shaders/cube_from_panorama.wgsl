// Draws one face, chosen by the instance, of an equirectangular image.

#import diorama::common::TAU
#import diorama::cube::direction_on_face
#import diorama::screen::Screen

@group(0) @binding(0) var panorama: texture_2d<f32>;
@group(0) @binding(1) var around_sampler: sampler;

@fragment
fn unwrap(screen: Screen) -> @location(0) vec4f {
    let direction = direction_on_face(screen.instance, screen.ndc);
    let uv = vec2f(0.5 + atan2(direction.x, direction.z) / TAU, 2.0 * acos(clamp(direction.y, -1.0, 1.0)) / TAU);
    return textureSampleLevel(panorama, around_sampler, uv, 0.0);
}
