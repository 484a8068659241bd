// Halves a picture, or with GROW doubles one. Down a chain of sizes and up again, that is a wide, smooth blur.

#import diorama::effect_inputs::{source, source_at}
#import diorama::screen::{Screen, uv_from_ndc}

// Those of `effects/bloom.wgsl`.
struct Parameters {
    @align(16) strength: f32,
    @align(16) threshold: f32,
    @align(16) spread: f32,
}

@group(1) @binding(4) var<uniform> parameters: Parameters;

// One glint of the sun would otherwise flash across the picture.
const BRIGHTEST = 40.0;

fn tap(uv: vec2f) -> vec3f {
    let color = source_at(uv).rgb;
#ifdef FIRST
    let peak = max(max(color.r, color.g), max(color.b, 1e-4));
    return color * (clamp(peak - parameters.threshold, 0.0, BRIGHTEST) / peak);
#else
    return color;
#endif
}

fn four_taps(uv: vec2f, one: vec2f, other: vec2f) -> vec3f {
    return tap(uv + one) + tap(uv - one) + tap(uv + other) + tap(uv - other);
}

@fragment
fn blur(screen: Screen) -> @location(0) vec4f {
    let uv = uv_from_ndc(screen.ndc);
    let texel = 1.0 / vec2f(textureDimensions(source));
    let mirrored = texel * vec2f(1.0, -1.0);
#ifdef GROW
    let sides = four_taps(uv, vec2f(texel.x, 0.0), vec2f(0.0, texel.y));
    return vec4f((sides + 2.0 * four_taps(uv, texel * 0.5, mirrored * 0.5)) / 12.0, 0.2 + 0.7 * parameters.spread);
#else
    return vec4f((4.0 * tap(uv) + four_taps(uv, texel, mirrored)) / 8.0, 1.0);
#endif
}
