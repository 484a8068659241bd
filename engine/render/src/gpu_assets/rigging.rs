//! What `posing.wgsl` needs to know of a model.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use diorama_assets::rig::{Deform, Rig};
use rustc_hash::FxHashMap;

/// The end of `Placement` in `posing.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PartPosing {
    /// From the pose's first row.
    joint_row: u32,
    /// From the pose's first number.
    first_weight: u32,
    first_vertex_row: u32,
    /// Zero for a part that only moves as a whole.
    rows_per_vertex: u32,
}

/// How each part is posed, and the rows of the vertices that deform.
pub(super) fn pack(rig: &Rig) -> (Vec<PartPosing>, Vec<[f32; 4]>) {
    let (mut rows, mut starts) = (Vec::new(), FxHashMap::default());
    let parts = rig.parts.iter().map(|part| {
        let start = |deform: &Arc<Deform>| {
            *starts.entry(Arc::as_ptr(deform)).or_insert_with(|| add_rows(deform, &mut rows))
        };
        PartPosing {
            joint_row: part.first_joint as u32 * 3,
            first_weight: (rig.joints.len() * 12 + part.first_weight) as u32,
            first_vertex_row: part.deform.as_ref().map_or(0, start),
            rows_per_vertex: part.deform.as_ref().map_or(0, |deform| 4 + 2 * deform.targets.len() as u32),
        }
    });
    (parts.collect(), rows)
}

/// Returns where they start.
fn add_rows(deform: &Deform, rows: &mut Vec<[f32; 4]>) -> u32 {
    let first = rows.len() as u32;
    for (vertex, influences) in deform.influences.iter().enumerate() {
        rows.extend([influences.map(|(joint, _)| f32::from(joint)), influences.map(|(_, weight)| weight)]);
        for all in [&deform.vertices].into_iter().chain(&deform.targets) {
            rows.extend(all[vertex].map(|vector| vector.extend(0.0).to_array()));
        }
    }
    first
}
