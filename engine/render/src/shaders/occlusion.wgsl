// How open each point is to its surroundings, going by the depths near it on the screen.

#import diorama::common::{TAU, normalize_or}
#import diorama::effect::{depth_at, position_at}
#import diorama::frame::{frame, direction_to_eye}
#import diorama::screen::{Screen, uv_from_ndc}

// Those of `effects/ambient_occlusion.wgsl`.
struct Parameters {
    @align(16) strength: f32,
    @align(16) radius: f32,
}

@group(1) @binding(4) var<uniform> parameters: Parameters;

const SAMPLES = 12.0;
const GOLDEN_TURN = 0.618034;
// Ignores the slopes between the facets of a rounded mesh.
const LEAST_RISE = 0.12;

fn at_pixel(pixel: vec2f) -> vec3f {
    return position_at((floor(pixel) + 0.5) / frame.size_px);
}

// Towards whichever neighbour lies on the same surface.
fn slope(center: vec3f, pixel: vec2f, along: vec2f) -> vec3f {
    let ahead = at_pixel(pixel + along) - center;
    let behind = center - at_pixel(pixel - along);
    let is_inside = all(pixel + along < frame.size_px);
    let is_nearer = abs(dot(ahead, frame.forward)) < abs(dot(behind, frame.forward)) || any(pixel < along);
    return select(behind, ahead, is_inside && is_nearer);
}

@fragment
fn openness(screen: Screen) -> @location(0) vec4f {
    let pixel = floor(uv_from_ndc(screen.ndc) * frame.size_px - 0.25) + 0.5;
    let depth = depth_at(pixel / frame.size_px);
    let center = at_pixel(pixel);
    let normal = normalize_or(cross(slope(center, pixel, vec2f(0.0, 1.0)), slope(center, pixel, vec2f(1.0, 0.0))), direction_to_eye(center));
    let metres_per_px = 2.0 * length(frame.half_up) * select(depth, 1.0, frame.is_orthographic != 0u) / frame.size_px.y;
    let reach_px = min(parameters.radius / metres_per_px, frame.size_px.y * 0.25);
    // Each pixel of a square of four by four turns the samples its own way, and the blur covers that square.
    let cell = vec2u(screen.pixel.xy) % 4u;
    let jitter = (f32((cell.x * 5u + cell.y * 12u + cell.y / 2u * 2u) % 16u) + 0.5) / 16.0;
    var blocked = 0.0;
    for (var index = 0.0; index < SAMPLES; index += 1.0) {
        let turn = TAU * (index * GOLDEN_TURN + jitter);
        let other = pixel + vec2f(cos(turn), sin(turn)) * (1.0 + reach_px * (index + fract(jitter * 4.0)) / SAMPLES);
        let offset = at_pixel(other) - center;
        let span = length(offset);
        let rise = saturate(dot(offset, normal) / max(span, 1e-6) - LEAST_RISE);
        let is_inside = all(other > vec2f(0.0)) && all(other < frame.size_px);
        blocked += rise * saturate(2.0 - span / parameters.radius) * f32(is_inside);
    }
    return vec4f(select(saturate(1.0 - 2.0 * blocked / SAMPLES), 1.0, depth > frame.far * 0.999));
}
