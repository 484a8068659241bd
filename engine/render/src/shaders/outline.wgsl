// Colours the pixels that are outside the selection's mask but close to it.

#import diorama::screen::Screen

struct Style {
    color: vec4f,
    width_px: f32,
}

// Red where the selection is, and green where it can be seen.
@group(0) @binding(0) var mask: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;
@group(0) @binding(2) var<uniform> style: Style;

const HIDDEN_OPACITY = 0.4;
const DIRECTIONS = 8;
const TURN = mat2x2f(0.70710678, 0.70710678, -0.70710678, 0.70710678);

fn mask_at(pixel: vec2f) -> vec2f {
    return textureSampleLevel(mask, smooth_sampler, pixel / vec2f(textureDimensions(mask)), 0.0).rg;
}

@fragment
fn outline(screen: Screen) -> @location(0) vec4f {
    let pixel = screen.pixel.xy;
    let own = mask_at(pixel);
    var nearby = own;
    var offset = vec2f(style.width_px, 0.0);
    for (var direction = 0; direction < DIRECTIONS; direction++) {
        // The inner ring catches parts that are thinner than the outline.
        nearby = max(nearby, max(mask_at(pixel + offset), mask_at(pixel + offset * 0.5)));
        offset = TURN * offset;
    }
    let opacity = max(nearby.r * HIDDEN_OPACITY, nearby.g) * (1.0 - own.r);
    return vec4f(style.color.rgb, style.color.a * opacity);
}
