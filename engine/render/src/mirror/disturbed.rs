use diorama_geometry::Aabb;

use super::Frustum;

/// Past this many boxes, testing each costs more than it saves.
const MAX_BOXES: usize = 256;

/// Where objects that cast shadows have come, gone or changed.
#[derive(Default)]
pub(crate) struct Disturbed(Vec<Aabb>);

impl Disturbed {
    pub fn add(&mut self, bounds: Aabb) {
        match self.0.get_mut(MAX_BOXES - 1) {
            Some(last) => *last = last.union(bounds),
            None => self.0.push(bounds),
        }
    }

    pub fn touches_box(&self, other: &Aabb) -> bool {
        self.0.iter().any(|bounds| bounds.intersects(other))
    }

    pub fn touches(&self, frustum: &Frustum) -> bool {
        self.0.iter().any(|bounds| frustum.touches(bounds))
    }
}
