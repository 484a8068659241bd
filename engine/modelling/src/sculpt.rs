//! Strokes on a terrain. Each is a series of round dabs, in the terrain's own space.

use std::collections::HashMap;

use diorama_scene::bulk::{Bulk, Layer, Patch};
use diorama_shapes::terrain::{FULL_PAINT, Ground, HEIGHTS, HOLES, UNITS_PER_METRE, paint_layer};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::Result;

/// The most cells that one stroke may visit, counted once for each dab.
const MAX_WORK: f32 = 2e8;
/// How far one dab at full strength raises the ground, as a share of its radius.
const RISE: f32 = 0.15;
const HIGHEST: f32 = 1e6;

pub struct Stroke {
    pub points: Vec<Vec3>,
    pub radius: f32,
    /// From 0 to 1.
    pub strength: f32,
}

#[derive(Clone, Copy)]
pub enum Sculpting {
    Raise,
    Lower,
    Smooth,
    Flatten {
        height: f32,
    },
    /// An even slope from each point to the next.
    Ramp,
    Noise {
        seed: u32,
    },
}

/// The corners of a rectangle of the terrain, with their values in one layer.
struct Window {
    first: IVec2,
    size: IVec2,
    values: Vec<i32>,
}

impl Window {
    /// Past the window's edge, the value at that edge.
    fn at(&self, corner: IVec2) -> i32 {
        let inside = (corner - self.first).clamp(IVec2::ZERO, self.size - 1);
        self.values[(inside.y * self.size.x + inside.x) as usize]
    }
}

impl Stroke {
    fn dabs(&self) -> Vec<[Vec3; 2]> {
        self.points.iter().map(|&point| [point; 2]).collect()
    }

    fn check(&self, ground: &Ground, lines: &[[Vec3; 2]]) -> Result<()> {
        let cells = |[from, to]: &[Vec3; 2]| {
            let size = ((*to - *from).xz().abs() + 2.0 * self.radius) / ground.cell_size() + 3.0;
            size.min(ground.cells().as_vec2() + 1.0).element_product()
        };
        if lines.iter().map(cells).sum::<f32>() > MAX_WORK {
            return Err(format!(
                "one stroke may cover {MAX_WORK} cells in all: use fewer points or a smaller radius"
            ));
        }
        Ok(())
    }

    /// Replaces each value near the line between two points by what `change` makes of the window, the corner and
    /// how near it is, from 0 at the radius to 1 on the line.
    fn dab(
        &self,
        ground: &Ground,
        layer: &mut Layer,
        [from, to]: [Vec2; 2],
        mut change: impl FnMut(&Window, IVec2, f32) -> i32,
    ) {
        let in_cells =
            |place: Vec2| (place / ground.cell_size()).as_ivec2().clamp(IVec2::ZERO, ground.cells());
        let margin = self.radius + 2.0 * ground.cell_size();
        let (first, last) = (in_cells(from.min(to) - margin), in_cells(from.max(to) + margin));
        let window = Window { first, size: last - first + 1, values: layer.read(first, last - first + 1) };
        let mut patch = Patch::default();
        for corner in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            let place = corner.as_vec2() * ground.cell_size();
            let nearness = 1.0 - place.distance(from.lerp(to, share_along(place, from, to))) / self.radius;
            if nearness > 0.0 {
                patch.set_cell(corner, change(&window, corner, nearness));
            }
        }
        patch.apply_to(layer);
    }

    /// The terrain's data after the stroke.
    pub fn sculpt(&self, ground: &Ground, sculpting: Sculpting) -> Result<Bulk> {
        let lines = match sculpting {
            Sculpting::Ramp if self.points.len() < 2 => return Err("a ramp needs two points".into()),
            Sculpting::Ramp => self.points.windows(2).map(|ends| [ends[0], ends[1]]).collect(),
            _ => self.dabs(),
        };
        self.check(ground, &lines)?;
        let mut data = ground.data.clone();
        // Each corner near a ramp follows only its nearest stretch. This holds how near that is, and its old height.
        let mut ramped: HashMap<IVec2, (f32, f32)> = HashMap::new();
        for [from, to] in lines {
            let change = |window: &Window, corner: IVec2, nearness: f32| {
                let metres = |corner: IVec2| window.at(corner) as f32 / UNITS_PER_METRE;
                let (old, place, weight) =
                    (metres(corner), corner.as_vec2() * ground.cell_size(), ease(nearness));
                // What levels ground has a flat middle, and fades only over the outer half of its radius.
                let (plateau, rise) =
                    (ease((2.0 * nearness).min(1.0)), self.radius * RISE * self.strength * weight);
                let shift = match sculpting {
                    Sculpting::Raise => rise,
                    Sculpting::Lower => -rise,
                    Sculpting::Smooth => {
                        let reach = (self.radius / ground.cell_size() / 6.0).clamp(1.0, 16.0) as i32;
                        let around =
                            [-1, 0, 1].into_iter().flat_map(|x| [-1, 0, 1].map(|y| IVec2::new(x, y)));
                        let mean =
                            around.map(|it| metres(corner + it * reach) + metres(corner + it)).sum::<f32>()
                                / 18.0;
                        (mean - old) * self.strength * weight
                    }
                    Sculpting::Flatten { height } => (height - old) * self.strength * plateau,
                    Sculpting::Ramp => {
                        let (nearest, first) = ramped.entry(corner).or_insert((0.0, old));
                        let wanted = from.lerp(to, share_along(place, from.xz(), to.xz())).y;
                        let is_nearest = nearness > *nearest;
                        *nearest = nearest.max(nearness);
                        if is_nearest { *first + (wanted - *first) * plateau - old } else { 0.0 }
                    }
                    Sculpting::Noise { seed } => {
                        let place = place / (self.radius / 3.0).max(2.0 * ground.cell_size());
                        rise * (noise(place, seed) + 0.4 * noise(place * 2.3, !seed)) * 0.5
                    }
                };
                let limit = (HIGHEST * UNITS_PER_METRE) as i32;
                window
                    .at(corner)
                    .saturating_add((shift * UNITS_PER_METRE).round() as i32)
                    .clamp(-limit, limit)
            };
            data.change(HEIGHTS, |heights| self.dab(ground, heights, [from.xz(), to.xz()], change));
        }
        Ok(data)
    }

    /// Paints a layer and thins those over it. With none, thins all paint, so that the rules show again.
    pub fn paint(&self, ground: &Ground, wanted: Option<&str>) -> Result<Bulk> {
        self.check(ground, &self.dabs())?;
        let layers = ground.layers();
        let position = |name: &str| {
            layers.iter().position(|(known, _)| *known == name).ok_or_else(|| {
                format!(
                    "it has no layer \"{name}\"{}",
                    diorama_scene::suggest(name, layers.iter().map(|it| it.0))
                )
            })
        };
        let (wanted, mut data) = (wanted.map(position).transpose()?, ground.data.clone());
        for (index, (name, layer)) in layers.iter().enumerate().skip(wanted.unwrap_or(0).max(1)) {
            let target = match wanted {
                Some(wanted) if wanted == index => FULL_PAINT,
                Some(_) if layer.slopes.is_some() || layer.heights.is_some() => -FULL_PAINT,
                _ => 0,
            };
            let change = |window: &Window, corner: IVec2, nearness: f32| {
                let most =
                    (FULL_PAINT as f32 * self.strength * ease((1.5 * nearness).min(1.0))).round() as i32;
                let old = window.at(corner).clamp(-FULL_PAINT, FULL_PAINT);
                old + (target - old).clamp(-most, most)
            };
            data.change(&paint_layer(name), |paint| {
                self.points.iter().for_each(|point| self.dab(ground, paint, [point.xz(); 2], change));
            });
        }
        Ok(data)
    }

    /// Opens or closes the cells whose middles are within the radius.
    pub fn punch(&self, ground: &Ground, is_open: bool) -> Result<Bulk> {
        self.check(ground, &self.dabs())?;
        let mut data = ground.data.clone();
        for point in &self.points {
            let change = |_: &Window, cell: IVec2, _| i32::from(is_open && cell.cmplt(ground.cells()).all());
            data.change(HOLES, |holes| {
                self.dab(ground, holes, [point.xz() - ground.cell_size() / 2.0; 2], change)
            });
        }
        Ok(data)
    }
}

fn ease(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

/// How far from one end to the other, from 0 to 1, the point nearest to `place` is.
fn share_along(place: Vec2, from: Vec2, to: Vec2) -> f32 {
    if from == to { 0.0 } else { ((place - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0) }
}

/// Smooth, from −1 to 1, with bumps about 1 apart.
fn noise(place: Vec2, seed: u32) -> f32 {
    let (cell, within) = (place.floor().as_ivec2(), (place - place.floor()).map(ease));
    let corner = |x: i32, y: i32| {
        let bytes = [cell.x + x, cell.y + y].map(i32::to_le_bytes);
        (xxhash_rust::xxh3::xxh3_64_with_seed(bytes.as_flattened(), seed.into()) >> 48) as f32 / 32_768.0
            - 1.0
    };
    let along = |y| corner(0, y) * (1.0 - within.x) + corner(1, y) * within.x;
    along(0) * (1.0 - within.y) + along(1) * within.y
}
