// An interface's rectangles, over a picture that holds sRGB bytes.

#import diorama::common::srgb_from_linear

struct Patch {
    rect: vec4f,
    clip: vec4f,
    source: vec4f,
    color: vec4f,
    radius: f32,
    stroke: f32,
    angle: f32,
}

@group(0) @binding(0) var<storage> patches: array<Patch>;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;
@group(1) @binding(0) var<uniform> window: vec4f;

struct Corner {
    @builtin(position) pixel: vec4f,
    // From the patch's middle, before it is turned.
    @location(0) within: vec2f,
    @location(1) @interpolate(flat) half_radius_stroke: vec4f,
    @location(2) @interpolate(flat) clip: vec4f,
    @location(3) @interpolate(flat) source: vec4f,
    @location(4) @interpolate(flat) color: vec4f,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32) -> Corner {
    let it = patches[vertex / 6u];
    let corner = (0x312210u >> (vertex % 6u * 4u)) & 3u;
    let half = (it.rect.zw - it.rect.xy) / 2.0;
    // A turned patch needs room for its soft edge.
    let reach = half + select(0.0, 1.0, it.angle != 0.0);
    let within = select(-reach, reach, vec2((corner & 1u) != 0u, corner > 1u));
    let turned = within * cos(it.angle) + vec2f(-within.y, within.x) * sin(it.angle);
    let ndc = (it.rect.xy + half + turned) / window.xy * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    let radius = min(it.radius, min(half.x, half.y));
    return Corner(vec4f(ndc, 0.0, 1.0), within, vec4f(half, radius, it.stroke), it.clip, it.source, it.color);
}

fn read(texel: vec2f, source: vec4f) -> vec4f {
    let inside = min(max(texel, source.xy + 0.5), source.zw - 0.5);
#ifdef SMOOTH
    return textureSampleLevel(image, smooth_sampler, inside / vec2f(textureDimensions(image)), 0.0);
#else
    return textureLoad(image, vec2i(inside + 0.002), 0);
#endif
}

// The mean of up to 16 places, where the image shows small.
fn picture(within: vec2f, half: vec2f, source: vec4f) -> vec4f {
    let footprint = (source.zw - source.xy) / (2.0 * half);
    let texel = source.xy + (within + half) * footprint;
    let taps = clamp(ceil(footprint - 0.25), vec2f(1.0), vec2f(4.0));
    var sum = vec4f(0.0);
    for (var y = 0.5; y < taps.y; y += 1.0) {
        for (var x = 0.5; x < taps.x; x += 1.0) {
            sum += read(texel + footprint * (vec2f(x, y) / taps - 0.5), source);
        }
    }
    return vec4f(srgb_from_linear(saturate(sum.rgb / max(sum.a, 1e-5))), sum.a / (taps.x * taps.y));
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let half = corner.half_radius_stroke.xy;
    let radius = corner.half_radius_stroke.z;
    let stroke = corner.half_radius_stroke.w;
    var color = corner.color;
    if corner.source.z > corner.source.x {
        color *= picture(corner.within, half, corner.source);
    }
    if radius > 0.0 || stroke > 0.0 {
        let beyond = abs(corner.within) - half + radius;
        let outside = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
        color.a *= saturate(0.5 - outside) * select(1.0, saturate(outside + stroke + 0.5), stroke > 0.0);
    }
    let is_shown = all(corner.pixel.xy >= corner.clip.xy) && all(corner.pixel.xy < corner.clip.zw);
    return select(vec4f(0.0), color, is_shown);
}
