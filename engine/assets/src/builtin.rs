//! Models that need no file: the primitive shapes, and the stand-ins for what failed to load.

use std::sync::{Arc, LazyLock};

use diorama_geometry::{Mesh, primitives};
use glam::{Affine2, Affine3A, Vec4};
use image::{Rgba, RgbaImage};

use crate::{AssetError, Filter, ModelAsset, Part, Region, Sampler, SurfaceMaterial, Texture};

pub(crate) const PREFIX: &str = "builtin:";

pub const BUILTIN_MODELS: [&str; 6] = [
    "builtin:cube",
    "builtin:sphere",
    "builtin:plane",
    "builtin:cylinder",
    "builtin:cone",
    "builtin:capsule",
];

pub(crate) fn shape(name: &str) -> Result<ModelAsset, AssetError> {
    let mesh = match name {
        "cube" => primitives::cube(),
        "sphere" => primitives::sphere(),
        "plane" => primitives::plane(),
        "cylinder" => primitives::cylinder(),
        "cone" => primitives::cone(),
        "capsule" => primitives::capsule(),
        _ => return Err(AssetError::UnknownBuiltin),
    };
    Ok(of_one_mesh(mesh, SurfaceMaterial { double_sided: name == "plane", ..SurfaceMaterial::default() }))
}

/// A chequered unit cube.
pub(crate) fn placeholder(problem: String) -> ModelAsset {
    let material = SurfaceMaterial {
        base_color: Vec4::ONE,
        base_color_map: Some(chequer()),
        ..SurfaceMaterial::default()
    };
    ModelAsset { problem: Some(problem), ..of_one_mesh(primitives::cube(), material) }
}

/// Magenta squares, which no one takes for real art.
pub(crate) fn chequer() -> Texture {
    static IMAGE: LazyLock<Arc<RgbaImage>> = LazyLock::new(|| {
        let colors = [Rgba([235, 45, 205, 255]), Rgba([60, 25, 65, 255])];
        Arc::new(RgbaImage::from_fn(4, 4, |x, y| colors[(x + y) as usize % 2]))
    });
    Texture {
        image: IMAGE.clone(),
        sampler: Sampler { magnify: Filter::Nearest, ..Sampler::default() },
        uses_second_uvs: false,
        image_from_uv: Affine2::IDENTITY,
    }
}

fn of_one_mesh(mesh: Mesh, material: SurfaceMaterial) -> ModelAsset {
    let mesh_bounds = mesh.bounds();
    let part = Part {
        mesh: Arc::new(mesh),
        mesh_bounds,
        model_from_part: Affine3A::IDENTITY,
        region: 0,
        is_stand_in: false,
    };
    ModelAsset::new(vec![part], vec![Region { name: "default".into(), material }])
}
