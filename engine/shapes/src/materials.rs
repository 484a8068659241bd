//! The materials of generated meshes, and the textures that stand in until one is chosen.

use std::sync::{Arc, LazyLock};

use diorama_assets::{Assets, ModelAsset, Part, Region, Sampler, SurfaceMaterial, Texture};
use diorama_geometry::Mesh;
use diorama_scene::AssetRef;
use glam::{Affine2, Vec4};
use image::{Rgba, RgbaImage};

const SIDE: u32 = 256;

/// The image or material at that path, else the grid of metres.
pub(crate) fn surface(path: Option<&AssetRef>, assets: &Assets) -> Region {
    static GRID: LazyLock<Arc<RgbaImage>> = LazyLock::new(|| Arc::new(RgbaImage::from_fn(SIDE, SIDE, grid)));
    match path {
        Some(path) => {
            let mut material = assets.surface(path.as_str()).regions[0].material.clone();
            // A bare picture of stone or wood should not gleam.
            if diorama_assets::formats::is_image(path.as_str()) {
                material.roughness = 1.0;
            }
            Region { name: path.as_str().into(), material }
        }
        None => Region { name: "prototype".into(), material: textured(&GRID) },
    }
}

/// A light, even grain, which gives plain ground a sense of scale.
pub(crate) fn grain() -> SurfaceMaterial {
    static GRAIN: LazyLock<Arc<RgbaImage>> = LazyLock::new(|| {
        Arc::new(RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let octave = |step: u32| tiling_noise(x, y, step) - 0.5;
            let grey = (226.0 + 16.0 * octave(64) + 16.0 * octave(16) + 20.0 * octave(4)) as u8;
            Rgba([grey, grey, grey, 255])
        }))
    });
    SurfaceMaterial { roughness: 1.0, ..textured(&GRAIN) }
}

/// One metre, with a fine line every 25 cm and a chequer of 50 cm.
fn grid(x: u32, y: u32) -> Rgba<u8> {
    let is_near = |step: u32, width: u32| [x, y].iter().any(|at| (at + width) % step < 2 * width);
    let grey = match (2 * x / SIDE + 2 * y / SIDE) % 2 {
        _ if is_near(SIDE, 2) => 108,
        _ if is_near(SIDE / 4, 1) => 158,
        0 => 186,
        _ => 174,
    };
    Rgba([grey, grey + 1, grey + 5, 255])
}

fn tiling_noise(x: u32, y: u32, step: u32) -> f32 {
    let corner = |dx: u32, dy: u32| {
        let [x, y] = [x / step + dx, y / step + dy].map(|cell| cell % (SIDE / step));
        let bits = (x * 73_856 + y * 19_349 + step).wrapping_mul(0x9e37_79b9);
        ((bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b) >> 24) as f32 / 255.0
    };
    let [across, down] = [x, y].map(|at| (at % step) as f32 / step as f32);
    let along = |dy| corner(0, dy) * (1.0 - across) + corner(1, dy) * across;
    along(0) * (1.0 - down) + along(1) * down
}

fn textured(image: &Arc<RgbaImage>) -> SurfaceMaterial {
    let map = Texture {
        image: image.clone(),
        sampler: Sampler::default(),
        uses_second_uvs: false,
        image_from_uv: Affine2::IDENTITY,
    };
    SurfaceMaterial { base_color: Vec4::ONE, roughness: 0.9, base_color_map: Some(map), ..Default::default() }
}

/// A model with a part for each mesh that has triangles; `None` if none has.
pub(crate) fn model_of(meshes: impl IntoIterator<Item = (Mesh, Region)>) -> Option<ModelAsset> {
    let (meshes, regions): (Vec<_>, Vec<_>) =
        meshes.into_iter().filter(|it| !it.0.indices.is_empty()).unzip();
    let part = |(region, mesh)| Part::new(mesh, region);
    (!meshes.is_empty()).then(|| ModelAsset::new(meshes.into_iter().enumerate().map(part).collect(), regions))
}
