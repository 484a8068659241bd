//! Finds the boxes that a camera may see: a loose grid for each power of two in size.

use std::collections::BTreeMap;

use diorama_geometry::Aabb;
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::sight::Sight;

/// Smaller cells would have moving things change cell too often.
const SMALLEST_CELL: u32 = 8;

/// The side of a cell in metres, and its place.
type Key = (u32, IVec3);

#[derive(Default)]
struct Level {
    cells: FxHashMap<IVec3, Vec<u32>>,
    /// The first and last of the cells that it has ever had.
    range: Option<[IVec3; 2]>,
}

#[derive(Default)]
pub(crate) struct Index {
    levels: BTreeMap<u32, Level>,
    /// By slot: its cell, and its place in that cell's list.
    places: Vec<Option<(Key, usize)>>,
}

impl Index {
    /// A box that is not finite takes the slot out.
    pub fn set(&mut self, slot: u32, bounds: Aabb) {
        let key = bounds.is_finite().then(|| {
            let side =
                (bounds.size().max_element().ceil() as u32).clamp(SMALLEST_CELL, 1 << 31).next_power_of_two();
            (side, (bounds.center() / side as f32).floor().as_ivec3())
        });
        self.places.resize(self.places.len().max(slot as usize + 1), None);
        let old = self.places[slot as usize];
        if old.map(|(key, _)| key) == key {
            return;
        }
        if let Some(((side, at), index)) = old
            && let Some(level) = self.levels.get_mut(&side)
            && let Some(slots) = level.cells.get_mut(&at)
        {
            slots.swap_remove(index);
            match slots.get(index) {
                Some(&moved) => self.places[moved as usize] = old,
                None if slots.is_empty() => drop(level.cells.remove(&at)),
                None => {}
            }
        }
        self.places[slot as usize] = key.map(|(side, at)| {
            let level = self.levels.entry(side).or_default();
            level.range = Some(level.range.map_or([at; 2], |[first, last]| [first.min(at), last.max(at)]));
            let slots = level.cells.entry(at).or_default();
            slots.push(slot);
            ((side, at), slots.len() - 1)
        });
    }

    pub fn search(&self, sight: &Sight, found: &mut Vec<u32>) {
        for (&side, Level { cells, range }) in &self.levels {
            let (side, [first, last]) = (side as f32, range.unwrap_or_default());
            let first = (sight.bounds.min / side - 0.5).floor().as_ivec3().max(first);
            let last = (sight.bounds.max / side + 0.5).floor().as_ivec3().min(last);
            let count = (last.as_dvec3() - first.as_dvec3() + 1.0).max(glam::DVec3::ZERO).element_product();
            if count == 0.0 {
                continue;
            }
            if count > cells.len() as f64 {
                let loose =
                    |at: IVec3| Aabb::from_center_size((at.as_vec3() + 0.5) * side, Vec3::splat(2.0 * side));
                found.extend(
                    cells.iter().filter(|(at, _)| sight.touches(&loose(**at))).flat_map(|(_, slots)| slots),
                );
                continue;
            }
            for z in first.z..=last.z {
                for y in first.y..=last.y {
                    found
                        .extend((first.x..=last.x).filter_map(|x| cells.get(&IVec3::new(x, y, z))).flatten());
                }
            }
        }
    }
}
