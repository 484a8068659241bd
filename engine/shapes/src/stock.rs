//! The models that scatter and splines show until they are given one.

use std::sync::{Arc, LazyLock};

use diorama_assets::{ModelAsset, Region, SurfaceMaterial};
use diorama_geometry::{Mesh, primitives};
use diorama_scene::Color;
use glam::Vec3;

use crate::materials::model_of;

const WOOD: [f32; 3] = [0.45, 0.32, 0.21];

/// A conifer 5 m high, standing on the origin.
pub(crate) fn tree() -> Arc<ModelAsset> {
    static TREE: LazyLock<Arc<ModelAsset>> = LazyLock::new(|| {
        let (mut trunk, mut needles) = (Mesh::default(), Mesh::default());
        add_cone(&mut trunk, 0.24, -0.3, 3.5);
        for (radius, bottom, top) in [(1.45, 1.0, 3.2), (1.1, 2.1, 4.1), (0.75, 3.2, 5.0)] {
            add_cone(&mut needles, radius, bottom, top);
        }
        assemble([(trunk, "wood", WOOD), (needles, "needles", [0.2, 0.42, 0.24])])
    });
    TREE.clone()
}

/// 2 m of fence along X, standing on the origin.
pub(crate) fn fence() -> Arc<ModelAsset> {
    static FENCE: LazyLock<Arc<ModelAsset>> = LazyLock::new(|| {
        let posts = [-0.94, 0.94].map(|x| (Vec3::new(x, 0.4, 0.0), Vec3::new(0.12, 1.4, 0.14)));
        let rails = [0.45, 0.9].map(|y| (Vec3::Y * y, Vec3::new(1.9, 0.13, 0.05)));
        let mut wood = Mesh::default();
        for (center, size) in posts.into_iter().chain(rails) {
            primitives::cube()
                .triangles()
                .flatten()
                .for_each(|corner| wood.positions.push(center + corner * size));
        }
        assemble([(wood, "wood", WOOD)])
    });
    FENCE.clone()
}

fn add_cone(mesh: &mut Mesh, radius: f32, bottom: f32, top: f32) {
    const SIDES: u8 = 7;
    let rim = |side: u8| {
        let (sin, cos) = (f32::from(side % SIDES) / f32::from(SIDES) * std::f32::consts::TAU + top).sin_cos();
        Vec3::new(sin * radius, bottom, cos * radius)
    };
    for side in 0..SIDES {
        mesh.positions.extend([
            rim(side),
            rim(side + 1),
            Vec3::Y * top,
            rim(side + 1),
            rim(side),
            Vec3::Y * bottom,
        ]);
    }
}

/// Each mesh is given as the corners of its triangles.
fn assemble<const N: usize>(meshes: [(Mesh, &str, [f32; 3]); N]) -> Arc<ModelAsset> {
    let finished = meshes.map(|(mut mesh, name, [red, green, blue])| {
        mesh.indices = (0..mesh.positions.len() as u32).collect();
        mesh.shade_flat();
        let base_color = Color([red, green, blue, 1.0]).to_linear().into();
        let material = SurfaceMaterial { base_color, roughness: 1.0, ..Default::default() };
        (mesh, Region { name: name.into(), material })
    });
    Arc::new(model_of(finished).unwrap_or_default())
}
