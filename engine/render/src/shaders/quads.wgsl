// Sprites, letters, tiles and particles. Images have their alpha multiplied in, and so has the result.

#import diorama::atmosphere::{clearness_at, fogged}
#import diorama::common::linear_from_srgb
#import diorama::frame::frame
#import diorama::output::pixel_of_light

const ADDITIVE: u32 = 1u;
const PLAIN: u32 = 2u;
const GLYPH: u32 = 4u;

struct Quad {
    corners: array<f32, 12>,
    source: vec4f,
    color: vec4f,
    flash: u32,
    flags: u32,
}

@group(1) @binding(0) var<storage> quads: array<Quad>;
@group(1) @binding(1) var image: texture_2d<f32>;
@group(1) @binding(2) var smooth_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    // The place in the image, in its pixels, and how clear the air is.
    @location(0) texel_and_clear: vec3f,
    @location(1) @interpolate(flat) source: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) flash: vec4f,
    @location(4) @interpolate(flat) flags: u32,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32) -> Corner {
    let index = vertex / 6u;
    // Corners 0, 1, 2 and 2, 1, 3, a digit each.
    let corner = (0x312210u >> (vertex % 6u * 4u)) & 3u;
    let first = corner * 3u;
    let position = vec3f(quads[index].corners[first], quads[index].corners[first + 1u], quads[index].corners[first + 2u]);
    let source = quads[index].source;
    let texel = select(source.xy, source.zw, vec2((corner & 1u) != 0u, corner > 1u));
    let flash = unpack4x8unorm(quads[index].flash);
    return Corner(
        frame.clip_from_world * vec4f(position, 1.0),
        vec3f(texel, clearness_at(position)),
        source,
        quads[index].color,
        vec4f(linear_from_srgb(flash.rgb), flash.a),
        quads[index].flags,
    );
}

// It never reads outside `source`, so the neighbours in a sheet cannot bleed in.
fn read(texel: vec2f, source: vec4f) -> vec4f {
    let inside = min(max(texel, source.xy + 0.5), source.zw - 0.5);
#ifdef SMOOTH
    return textureSampleLevel(image, smooth_sampler, inside / vec2f(textureDimensions(image)), 0.0);
#else
    // The nudge settles a screen pixel that falls exactly between two of the image's.
    return textureLoad(image, vec2i(inside + 0.002), 0);
#endif
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let texel = corner.texel_and_clear.xy;
    let across = dpdx(texel);
    let down = dpdy(texel);
    let footprint = vec2f(length(across), length(down));
    // Where the image shows small, the mean of up to 16 places does what mipmaps would, with no bleeding.
    let taps = clamp(ceil(footprint - 0.25), vec2f(1.0), vec2f(4.0));
    var seen = vec4f(0.0);
    var tap = vec2f(0.5);
    loop {
        seen += read(texel + across * (tap.x / taps.x - 0.5) + down * (tap.y / taps.y - 0.5), corner.source);
        continuing {
            tap = select(vec2f(0.5, tap.y + 1.0), vec2f(tap.x + 1.0, tap.y), tap.x + 1.0 < taps.x);
            break if !(tap.y < taps.y);
        }
    }
    seen /= taps.x * taps.y;
#ifdef SMOOTH
    if (corner.flags & GLYPH) != 0u {
        seen = vec4f(saturate((seen.a - 0.5) / clamp(footprint.y, 0.05, 1.0) + 0.5));
    }
#endif
    seen = select(seen, vec4f(1.0), (corner.flags & PLAIN) != 0u);

    let color = mix(seen.rgb / max(seen.a, 1e-5) * corner.color.rgb, corner.flash.rgb, corner.flash.a);
    let adds = (corner.flags & ADDITIVE) != 0u;
    // Fog fades what adds, and colours what covers.
    let clear = corner.texel_and_clear.z;
    let alpha = seen.a * corner.color.a * select(1.0, clear, adds);
#ifdef LIGHT
    let shown = pixel_of_light(color, select(clear, 1.0, adds)).rgb;
#else
    let shown = fogged(saturate(color), select(clear, 1.0, adds));
#endif
    return vec4f(shown * alpha, select(alpha, 0.0, adds));
}
