//! Palette dithering, the built-in effect that runs on the CPU.

use diorama_scene::json;
use image::RgbaImage;
use rayon::prelude::*;

/// The order in which the dots of a square turn light.
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// The parameters are those of `shaders/effects/dither.wgsl`.
pub(super) fn dither(image: &mut RgbaImage, parameters: &json::Object) {
    let whole =
        |name: &str| parameters.get(name).and_then(|it| it.as_f64()).unwrap_or_default().round() as usize;
    let channel =
        |name: &str, index: usize| parameters.get(name).and_then(|it| it[index].as_f64()).unwrap_or_default();
    let (size, has_ramp) = (whole("size").max(1), whole("ramp") > 0);
    let steps = whole(if has_ramp { "ramp" } else { "shades" }).max(2) - 1;
    let palette: Vec<[u8; 3]> = (0..=steps)
        .map(|step| {
            [0, 1, 2].map(|index| {
                let (dark, light) =
                    if has_ramp { (channel("dark", index), channel("light", index)) } else { (0.0, 1.0) };
                ((dark + (light - dark) * step as f64 / steps as f64) * 255.0).round() as u8
            })
        })
        .collect();

    let row_bytes = image.width() as usize * 4;
    image.par_chunks_exact_mut(row_bytes).enumerate().for_each(|(y, row)| {
        for (x, [red, green, blue, _]) in row.as_chunks_mut().0.iter_mut().enumerate() {
            let threshold = usize::from(BAYER[y / size % 4][x / size % 4]) * 16 + 7;
            let shade = |value: usize| palette[(value * steps + threshold) / 255];
            let [r, g, b] = [*red, *green, *blue].map(usize::from);
            [*red, *green, *blue] = if has_ramp {
                shade((r * 54 + g * 183 + b * 19) / 256)
            } else {
                [shade(r)[0], shade(g)[1], shade(b)[2]]
            };
        }
    });
}
