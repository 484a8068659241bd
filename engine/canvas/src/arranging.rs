//! Culls, sorts, and makes the quads of one picture.

use std::{cmp::Ordering, ops::Range};

use diorama_components::{Facing, RenderLayer};
use diorama_draw::{Eye, QuadList};
use diorama_geometry::Aabb;
use diorama_scene::Handle;
use diorama_tiles::local_from_pixels;
use glam::{Affine3A, Vec2, Vec3};

use crate::{Canvas, following::Item, sight::Sight};

/// How often a parallax repeats in one picture at most, along each axis.
const MOST_REPEATS: f32 = 64.0;

/// One item, or one copy of it, or one row of its tiles.
pub(crate) struct Entry<'a> {
    pub item: &'a Item,
    shift: Vec2,
    depth: f32,
    y: f32,
    /// For tiles: which list of cells, and which of those.
    cells: Option<(usize, Range<usize>)>,
}

impl<'a> Entry<'a> {
    pub fn new(item: &'a Item, shift: Vec2) -> Entry<'a> {
        let y = if item.order.by_y { item.world.translation.y + shift.y } else { f32::INFINITY };
        Entry { item, shift, depth: -item.world.translation.z, y, cells: None }
    }

    fn world(&self) -> Affine3A {
        Affine3A {
            translation: self.item.world.translation + self.shift.extend(0.0).to_vec3a(),
            ..self.item.world
        }
    }

    /// What is less is drawn first.
    pub fn compare(&self, other: &Entry<'_>) -> Ordering {
        let further = |a: f32, b: f32| (b + 0.0).total_cmp(&(a + 0.0));
        let by_place = further(self.depth, other.depth).then(further(self.y, other.y));
        self.item
            .order
            .layer
            .cmp(&other.item.order.layer)
            .then(by_place)
            .then_with(|| self.item.lineage.cmp(&other.item.lineage))
    }
}

impl Canvas {
    /// Adds what the eye sees to `list`, from the back. `shows` is given each object and its render layer.
    /// Without `has_parallax`, everything is where it was put.
    pub fn arrange(
        &mut self,
        eye: &Eye,
        has_parallax: bool,
        shows: impl Fn(Handle, &str) -> bool,
        list: &mut QuadList,
    ) {
        let (sight, mut slots) =
            (Sight::new(eye.clip_from_world), Vec::from_iter(self.drifting.iter().copied()));
        self.index.search(&sight, &mut slots);
        let (local, view) = (local_from_pixels(self.pixels_per_unit), eye.world_from_view.matrix3);
        let items = slots.iter().filter_map(|&slot| self.items[slot as usize].as_deref());
        let shown = items
            .filter(|item| shows(item.object, item.render_layer.as_deref().unwrap_or(RenderLayer::DEFAULT)));
        // Starting from the last picture's order leaves the sort almost nothing to do.
        let mut items: Vec<(u32, &Item)> = shown.map(|item| (item.rank, item)).collect();
        items.sort_unstable_by_key(|(rank, _)| *rank);

        let (mut entries, mut seen) = (Vec::with_capacity(items.len()), Vec::new());
        for (_, item) in items {
            for shift in shifts(item, (has_parallax && eye.is_orthographic).then_some(eye), &sight) {
                let (whole, bounds) = (Entry::new(item, shift), item.bounds);
                if !bounds.is_finite()
                    || !sight.touches(&Aabb {
                        min: bounds.min + shift.extend(0.0),
                        max: bounds.max + shift.extend(0.0),
                    })
                {
                    continue;
                }
                if let Some(tiles) = &item.tiles {
                    let world_from_pixels = whole.world() * local;
                    let (cells, mut start) = (tiles.seen(&sight, &world_from_pixels), 0);
                    let foot = |at| if item.order.by_y { tiles.grid.cell_box(at).max.y } else { 0.0 };
                    for row in cells.cells.chunk_by(|a, b| foot(a.0) == foot(b.0)) {
                        let y = if item.order.by_y {
                            world_from_pixels.transform_point3(Vec3::Y * foot(row[0].0)).y
                        } else {
                            whole.y
                        };
                        entries.push(Entry {
                            y,
                            cells: Some((seen.len(), start..start + row.len())),
                            ..whole
                        });
                        start += row.len();
                    }
                    seen.push(cells);
                }
                entries.extend(item.drawings().next().map(|_| whole));
            }
        }
        measure_depths(&mut entries, eye);
        entries.sort_by(Entry::compare);

        for entry in &entries {
            match (&entry.cells, &entry.item.tiles) {
                (Some((index, range)), Some(tiles)) => {
                    tiles.add_to(list, &seen[*index], range.clone(), &(entry.world() * local), &self.atlases)
                }
                _ => entry.item.drawings().for_each(|it| it.add_to(list, &entry.world(), &view, &self.fonts)),
            }
        }
        let drawn: Vec<usize> = entries.iter().map(|entry| entry.item.object.index()).collect();
        (self.counts.objects_visited, self.counts.objects_drawn) = (slots.len(), drawn.len());
        for (slot, rank) in drawn.into_iter().zip(0..) {
            self.items[slot].iter_mut().for_each(|item| item.rank = rank);
        }
    }
}

/// Things in one plane tie, from any side, as long as all lie along XY. Otherwise their origins decide.
fn measure_depths(entries: &mut [Entry<'_>], eye: &Eye) {
    let is_flat = |item: &Item| {
        item.world.x_axis.z.abs() + item.world.y_axis.z.abs() < 1e-4
            && item.drawings().all(|it| it.facing == Facing::Fixed)
    };
    let is_head_on = eye.world_from_view.z_axis.z.abs() > 0.9999;
    let are_flat = is_head_on || entries.iter().all(|entry| is_flat(entry.item));
    for entry in entries {
        let origin = Vec3::from(entry.item.world.translation);
        entry.depth = match (are_flat, eye.is_orthographic) {
            (true, true) => -origin.z * eye.world_from_view.z_axis.z.signum(),
            (true, false) => (eye.position().z - origin.z).abs(),
            (false, _) => eye.depth(origin),
        };
    }
}

/// How far from its place each copy of an item shows.
fn shifts(item: &Item, camera: Option<&Eye>, sight: &Sight) -> impl Iterator<Item = Vec2> {
    let (mut first, mut step, mut count) = (Vec2::ZERO, Vec2::ZERO, [1, 1]);
    if let (Some(drift), Some(camera)) = (item.drift, camera) {
        first = drift.shift(camera.position().truncate());
        for axis in (0..2).filter(|&axis| drift.repeat[axis] > 1e-4) {
            step[axis] = drift.repeat[axis];
            first[axis] += ((sight.bounds.min[axis] - item.bounds.max[axis] - first[axis]) / step[axis])
                .ceil()
                * step[axis];
            let room = sight.bounds.max[axis] - item.bounds.min[axis] - first[axis];
            count[axis] = (room / step[axis] + 1.0).min(MOST_REPEATS) as u32;
        }
    }
    (0..count[0] * count[1])
        .map(move |index| first + step * Vec2::new((index % count[0]) as f32, (index / count[0]) as f32))
}
