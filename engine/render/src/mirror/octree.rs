//! A loose octree of boxes.
//!
//! A box goes into a cell that holds its centre and is no smaller than it, and stays there until it reaches more
//! than half a cell past the cell's walls. So placing one needs no rebalancing, and a small move costs nothing.

use std::sync::OnceLock;

use diorama_geometry::Aabb;
use glam::Vec3;

const ROOT: u32 = 0;
/// The root is nobody's child, which frees its number to mean "no child".
const NO_CHILD: u32 = ROOT;
/// About a thousand kilometres. What lies beyond stays in the root's own list.
const ROOT_HALF_SIDE: f32 = (1 << 20) as f32;
/// Ends the splitting of a cell whose boxes coincide.
const SMALLEST_HALF_SIDE: f32 = 0.25;
const SPLIT_ABOVE: usize = 32;

pub(super) struct Octree {
    cells: Vec<Cell>,
    free_cells: Vec<u32>,
    /// By slot.
    places: Vec<Place>,
    /// Where the last box went. The next one is usually close by.
    recent: u32,
}

#[derive(Default)]
struct Cell {
    center: Vec3,
    half_side: f32,
    parent: u32,
    children: [u32; 8],
    /// Once set, boxes that are small enough go to the children.
    is_split: bool,
    items: Vec<Item>,
    /// Around every box here and below. Worked out on demand, and never known without the children's.
    contents: OnceLock<Aabb>,
}

#[derive(Clone, Copy)]
struct Item {
    slot: u32,
    bounds: Aabb,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    cell: u32,
    item: u32,
}

const NOWHERE: Place = Place { cell: u32::MAX, item: 0 };

impl Default for Octree {
    fn default() -> Self {
        let root = Cell { half_side: ROOT_HALF_SIDE, is_split: true, ..Cell::default() };
        Self { cells: vec![root], free_cells: Vec::new(), places: Vec::new(), recent: ROOT }
    }
}

impl Cell {
    fn holds(&self, bounds: &Aabb) -> bool {
        (bounds.center() - self.center).abs().max_element() <= self.half_side
            && bounds.size().max_element() <= self.half_side * 2.0
    }

    fn passes_down(&self, bounds: &Aabb) -> bool {
        self.is_split && bounds.size().max_element() <= self.half_side && self.holds(bounds)
    }

    fn reach(&self) -> Aabb {
        Aabb::from_center_size(self.center, Vec3::splat(self.half_side * 4.0))
    }
}

impl Octree {
    pub fn bounds(&self, slot: u32) -> Option<Aabb> {
        self.place(slot).map(|place| self.cells[place.cell as usize].items[place.item as usize].bounds)
    }

    /// Adds the slot, or moves it. `bounds` must be finite.
    pub fn set(&mut self, slot: u32, bounds: Aabb) {
        if let Some(place) = self.place(slot) {
            let cell = &mut self.cells[place.cell as usize];
            let Aabb { min, max } = cell.reach();
            if bounds.min.cmpge(min).all() && bounds.max.cmple(max).all() && !cell.passes_down(&bounds) {
                cell.items[place.item as usize].bounds = bounds;
                return self.forget_contents(place.cell);
            }
            self.remove(slot);
        }
        self.places.resize(self.places.len().max(slot as usize + 1), NOWHERE);
        let mut start = self.recent;
        while start != ROOT && !self.cells[start as usize].holds(&bounds) {
            start = self.cells[start as usize].parent;
        }
        self.insert(start, Item { slot, bounds });
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(place) = self.place(slot) else { return };
        let items = &mut self.cells[place.cell as usize].items;
        items.swap_remove(place.item as usize);
        if let Some(moved) = items.get(place.item as usize) {
            self.places[moved.slot as usize] = place;
        }
        self.places[slot as usize] = NOWHERE;
        self.forget_contents(place.cell);
        self.recent = self.prune(place.cell);
    }

    /// Calls `found` for each box that `overlaps` accepts, which must also accept any box around such a one.
    /// Returns how many of the stored boxes it tested.
    pub fn search(&self, overlaps: impl Fn(&Aabb) -> bool, found: impl FnMut(u32, &Aabb)) -> usize {
        self.search_within(overlaps, |_| false, found)
    }

    /// The same, where all that is inside a box which `covers` accepts is found without a test.
    pub fn search_within(
        &self,
        overlaps: impl Fn(&Aabb) -> bool,
        covers: impl Fn(&Aabb) -> bool,
        mut found: impl FnMut(u32, &Aabb),
    ) -> usize {
        let (mut pending, mut tested) = (vec![(&self.cells[ROOT as usize], false)], 0);
        while let Some((cell, is_covered)) = pending.pop() {
            tested += cell.items.len();
            for item in cell.items.iter().filter(|item| is_covered || overlaps(&item.bounds)) {
                found(item.slot, &item.bounds);
            }
            let children = cell.children.iter().filter(|&&child| child != NO_CHILD);
            for child in children.map(|&child| &self.cells[child as usize]) {
                if is_covered || overlaps(&child.reach()) {
                    pending.push((child, is_covered || covers(&child.reach())));
                }
            }
        }
        tested
    }

    /// Around every box. It looks only at the cells that have changed since the last call.
    pub fn whole_bounds(&self) -> Aabb {
        self.contents(ROOT)
    }

    /// Recurses at most as deep as the tree's 22 levels.
    fn contents(&self, index: u32) -> Aabb {
        let cell = &self.cells[index as usize];
        *cell.contents.get_or_init(|| {
            let below =
                cell.children.iter().filter(|&&child| child != NO_CHILD).map(|&child| self.contents(child));
            cell.items.iter().map(|item| item.bounds).chain(below).fold(Aabb::EMPTY, Aabb::union)
        })
    }

    fn forget_contents(&mut self, mut index: u32) {
        while self.cells[index as usize].contents.take().is_some() {
            index = self.cells[index as usize].parent;
        }
    }

    fn place(&self, slot: u32) -> Option<Place> {
        self.places.get(slot as usize).copied().filter(|&place| place != NOWHERE)
    }

    /// Recurses through splits, so at most as deep as the tree's 22 levels.
    fn insert(&mut self, mut index: u32, item: Item) {
        while self.cells[index as usize].passes_down(&item.bounds) {
            index = self.child_towards(index, item.bounds.center());
        }
        self.forget_contents(index);
        let cell = &mut self.cells[index as usize];
        self.places[item.slot as usize] = Place { cell: index, item: cell.items.len() as u32 };
        cell.items.push(item);
        self.recent = index;
        if !cell.is_split && cell.items.len() > SPLIT_ABOVE && cell.half_side > SMALLEST_HALF_SIDE {
            cell.is_split = true;
            for item in std::mem::take(&mut cell.items) {
                self.insert(index, item);
            }
        }
    }

    fn child_towards(&mut self, parent: u32, point: Vec3) -> u32 {
        let cell = &self.cells[parent as usize];
        let above = point.cmpge(cell.center);
        let octant = above.bitmask() as usize;
        if cell.children[octant] == NO_CHILD {
            let half_side = cell.half_side * 0.5;
            let center = cell.center + Vec3::select(above, Vec3::ONE, Vec3::NEG_ONE) * half_side;
            let child = self.free_cells.pop().unwrap_or_else(|| {
                self.cells.push(Cell::default());
                self.cells.len() as u32 - 1
            });
            self.cells[child as usize] = Cell { center, half_side, parent, ..Cell::default() };
            self.cells[parent as usize].children[octant] = child;
            self.forget_contents(parent);
        }
        self.cells[parent as usize].children[octant]
    }

    /// Frees the cell if it is empty, then its parent likewise. Returns the nearest that remains.
    fn prune(&mut self, mut index: u32) -> u32 {
        loop {
            let cell = &self.cells[index as usize];
            if index == ROOT || !cell.items.is_empty() || cell.children != [NO_CHILD; 8] {
                return index;
            }
            let parent = std::mem::take(&mut self.cells[index as usize]).parent;
            for child in self.cells[parent as usize].children.iter_mut().filter(|child| **child == index) {
                *child = NO_CHILD;
            }
            self.free_cells.push(index);
            index = parent;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_box(random: &mut fastrand::Rng) -> Aabb {
        let spread = [0.0, 3.0, 50.0, 50.0, 1e8][random.usize(..5)];
        let size = [0.0, 0.1, 1.0, 1.0, 30.0, 1e7][random.usize(..6)];
        let mut point = || Vec3::new(random.f32(), random.f32(), random.f32());
        Aabb::from_center_size((point() - 0.5) * spread, point() * size)
    }

    #[test]
    fn searches_agree_with_a_plain_list_through_any_edits() {
        let (mut tree, mut plain) = (Octree::default(), [None::<Aabb>; 600]);
        let mut random = fastrand::Rng::with_seed(3);
        let [mut added, mut nudged, mut thrown, mut removed, mut pruned_searches] = [0; 5];
        for step in 0..6000 {
            let slot = random.usize(..plain.len());
            let (bounds, count) = match (plain[slot], random.u8(..3)) {
                (None, _) => (Some(random_box(&mut random)), &mut added),
                (Some(old), 0) => (Some(Aabb { min: old.min + 0.2, max: old.max + 0.2 }), &mut nudged),
                (Some(_), 1) => (Some(random_box(&mut random)), &mut thrown),
                _ => (None, &mut removed),
            };
            *count += 1;
            plain[slot] = bounds;
            match bounds {
                Some(bounds) => tree.set(slot as u32, bounds),
                None => tree.remove(slot as u32),
            }
            assert_eq!(tree.bounds(slot as u32), bounds);
            assert_eq!(tree.whole_bounds(), plain.into_iter().flatten().fold(Aabb::EMPTY, Aabb::union));
            if step % 20 == 0 {
                let wanted = random_box(&mut random);
                let overlaps =
                    |other: &Aabb| other.min.cmple(wanted.max).all() && other.max.cmpge(wanted.min).all();
                let mut found = Vec::new();
                let tested = tree.search(overlaps, |slot, _| found.push(slot as usize));
                found.sort_unstable();
                let expected = (0..plain.len()).filter(|&slot| plain[slot].as_ref().is_some_and(overlaps));
                assert_eq!(found, expected.collect::<Vec<_>>());
                pruned_searches += usize::from(tested < plain.iter().flatten().count());
            }
        }
        assert!([added, nudged, thrown, removed, pruned_searches].iter().all(|&count| count > 100));

        (0..plain.len() as u32).for_each(|slot| tree.remove(slot));
        assert_eq!(tree.free_cells.len() + 1, tree.cells.len(), "only the root remains");
    }
}
