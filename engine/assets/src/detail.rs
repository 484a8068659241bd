//! Levels of detail: coarser triangles over a model's own vertices.

use std::sync::Arc;

use diorama_geometry::Mesh;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rustc_hash::FxHashMap;

use crate::ModelAsset;

/// How far each level may stray from the one before it, as a share of the model's diagonal.
const STEPS: [f32; 4] = [0.001, 0.003, 0.01, 0.03];
/// Smaller meshes cost less than the draws that their levels would split.
const FEWEST_TRIANGLES: usize = 512;
/// A level that keeps more than this of the one before is not worth its memory.
const MOST_KEPT: f32 = 0.75;

#[derive(Debug, Default)]
pub struct Detail {
    /// For each level after the full one, the farthest that it is from the true surface, in the model's metres.
    pub errors: Vec<f32>,
    /// By the address of a mesh, its indices at each of those levels; `None` where it stays as it was.
    indices: FxHashMap<usize, Vec<Option<Vec<u32>>>>,
}

impl Detail {
    pub(crate) fn of(model: &ModelAsset) -> Self {
        let steps = STEPS.map(|share| share * model.bounds.size().length());
        // A mesh that is placed several times must hold up at its largest.
        let mut meshes = FxHashMap::<usize, (&Mesh, f32)>::default();
        for part in model.parts.iter().filter(|part| part.mesh.triangle_count() >= FEWEST_TRIANGLES) {
            let axes = part.model_from_part.matrix3;
            let scale = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.length());
            let largest = &mut meshes.entry(Arc::as_ptr(&part.mesh).addr()).or_insert((&part.mesh, 1e-9)).1;
            *largest = scale.into_iter().fold(*largest, f32::max);
        }
        let simplified = |(address, (mesh, scale))| (address, levels(mesh, steps.map(|step| step / scale)));
        let indices: FxHashMap<_, _> = meshes.into_iter().map(simplified).collect();
        let count = indices.values().filter_map(|levels| levels.iter().rposition(Option::is_some)).max();
        let errors = (0..count.map_or(0, |last| last + 1)).map(|level| steps[..=level].iter().sum());
        Self { errors: errors.collect(), indices }
    }

    /// Empty for a mesh that has only its full detail.
    pub fn levels_of(&self, mesh: &Arc<Mesh>) -> &[Option<Vec<u32>>] {
        self.indices.get(&Arc::as_ptr(mesh).addr()).map_or(&[], Vec::as_slice)
    }
}

fn levels(mesh: &Mesh, steps: [f32; STEPS.len()]) -> Vec<Option<Vec<u32>>> {
    let bytes = bytemuck::cast_slice(&mesh.positions);
    let Ok(vertices) = VertexDataAdapter::new(bytes, size_of::<glam::Vec3>(), 0) else { return Vec::new() };
    let mut levels: Vec<Option<Vec<u32>>> = Vec::new();
    for error in steps {
        let finer = levels.iter().flatten().last().unwrap_or(&mesh.indices);
        // Open edges stay where they are, or parts and kit pieces would part at their seams.
        let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute;
        let coarser = meshopt::simplify(finer, &vertices, 0, error, options, None);
        let is_worthwhile = !coarser.is_empty() && coarser.len() as f32 <= finer.len() as f32 * MOST_KEPT;
        levels.push(is_worthwhile.then_some(coarser));
    }
    levels
}
