//! Finds the boxes that overlap a box, at a cost that does not grow with those that are far away.

use std::collections::BTreeMap;

use diorama_geometry::Aabb;
use diorama_scene::Handle;
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

/// Each box is kept in the cell of its lowest corner, in a grid whose cells are at least as large as it.
#[derive(Default)]
pub(crate) struct Grid {
    boxes: FxHashMap<Handle, Aabb>,
    /// By the power of two that is the side of their cells.
    levels: BTreeMap<i32, FxHashMap<IVec3, Vec<Handle>>>,
}

fn cell(point: Vec3, level: i32) -> IVec3 {
    (point / 2_f32.powi(level)).floor().as_ivec3()
}

fn place(bounds: &Aabb) -> (i32, IVec3) {
    let level = bounds.size().max_element().max(1.0).log2().ceil() as i32;
    (level, cell(bounds.min, level))
}

impl Grid {
    pub fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    /// Gives the box that the object had.
    pub fn set(&mut self, object: Handle, bounds: Option<Aabb>) -> Option<Aabb> {
        let old = self.boxes.remove(&object);
        if let Some((level, cell)) = old.as_ref().map(place) {
            let cells = self.levels.entry(level).or_default();
            cells.entry(cell).or_default().retain(|other| *other != object);
            if cells[&cell].is_empty() {
                cells.remove(&cell);
            }
        }
        if let Some(bounds) = bounds.filter(Aabb::is_finite) {
            let (level, cell) = place(&bounds);
            self.levels.entry(level).or_default().entry(cell).or_default().push(object);
            self.boxes.insert(object, bounds);
        }
        old
    }

    pub fn overlapping(&self, area: &Aabb) -> Vec<Handle> {
        let mut found: Vec<Handle> = Vec::new();
        for (&level, cells) in &self.levels {
            let (first, last) = (cell(area.min, level).saturating_sub(IVec3::ONE), cell(area.max, level));
            if (last.as_dvec3() - first.as_dvec3() + 1.0).element_product() > cells.len() as f64 {
                found.extend(cells.values().flatten());
                continue;
            }
            for x in first.x..=last.x {
                for y in first.y..=last.y {
                    found
                        .extend((first.z..=last.z).filter_map(|z| cells.get(&IVec3::new(x, y, z))).flatten());
                }
            }
        }
        found.retain(|object| {
            let bounds = &self.boxes[object];
            bounds.min.cmple(area.max).all() && bounds.max.cmpge(area.min).all()
        });
        found
    }
}
