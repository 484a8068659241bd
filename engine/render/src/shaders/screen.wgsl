// What a program that covers the picture is given for each pixel.

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) ndc: vec2f,
    @location(1) @interpolate(flat) instance: u32,
}

fn uv_from_ndc(ndc: vec2f) -> vec2f {
    return ndc * vec2f(0.5, -0.5) + 0.5;
}
