//! Painting and erasing scattered copies, and keeping them on ground that is sculpted.

use diorama_components::Scatter;
use diorama_geometry::{Aabb, Ray};
use diorama_scene::{
    Handle,
    bulk::{Layer, Patch},
};
use diorama_shapes::{scatter::Placed, terrain::Ground};
use glam::{Affine3A, IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::{
    Result,
    surfaces::{Landing, Surfaces},
};

/// The most copies that one stroke may ask for.
const MAX_COPIES: f32 = 2e6;
/// A copy this near to a terrain's surface, in metres, stands on it.
const STANDING: f32 = 0.02;
/// How far above a surface a ray starts that should find it and not the ceiling, and one that should find any roof.
const LIFT: f32 = 0.5;
const SKY: f32 = 200.0;

/// Round dabs, in the world.
pub struct Stroke {
    pub points: Vec<Vec3>,
    pub radius: f32,
    /// The side that the surface is painted from.
    pub normal: Vec3,
    /// Only this object is painted, and only where nothing covers it.
    pub only_on: Option<Handle>,
    pub seed: u64,
}

/// The copies of one object, and where that is.
pub struct Copies<'a> {
    pub settings: &'a Scatter,
    pub layer: &'a Layer,
    pub world: Affine3A,
}

/// The chunks that hold anything within a box, seen from above.
fn chunks_in(layer: &Layer, area: Aabb) -> Vec<IVec2> {
    let (first, last) = (Placed::chunk_of(area.min), Placed::chunk_of(area.max));
    if (last - first + 1).as_vec2().element_product() > 4096.0 {
        return layer
            .chunks()
            .map(|it| it.0)
            .filter(|at| at.cmpge(first).all() && at.cmple(last).all())
            .collect();
    }
    let all = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
    all.filter(|&at| layer.chunk(at).is_some()).collect()
}

/// Each copy within a box, seen from above, and some that are near it.
fn copies_in(layer: &Layer, area: Aabb) -> impl Iterator<Item = (IVec2, u64, Placed)> + '_ {
    let chunks = chunks_in(layer, area).into_iter().filter_map(|at| Some((at, layer.chunk(at)?)));
    chunks.flat_map(|(at, chunk)| chunk.items().iter().map(move |item| (at, item.id, Placed::of(item))))
}

/// Points, sorted into cubes as large as the room that each must have.
struct Crowd {
    room: f32,
    cubes: FxHashMap<IVec3, Vec<Vec3>>,
}

impl Crowd {
    fn cube(&self, point: Vec3) -> IVec3 {
        (point / (2.0 * self.room)).floor().as_ivec3()
    }

    fn add(&mut self, point: Vec3) {
        if self.room > 0.0 {
            self.cubes.entry(self.cube(point)).or_default().push(point);
        }
    }

    fn has_room_at(&self, point: Vec3) -> bool {
        let is_clear = |corner: &Vec3| {
            let others = self.cubes.get(&self.cube(*corner));
            others.is_none_or(|others| others.iter().all(|other| other.distance(point) >= self.room))
        };
        self.room <= 0.0
            || Aabb::from_center_size(point, Vec3::splat(2.0 * self.room)).corners().iter().all(is_clear)
    }
}

impl Stroke {
    /// All that it may reach.
    pub fn area(&self) -> Aabb {
        let points = Aabb::from_points(self.points.iter().copied());
        let tilted = if self.only_on.is_some() { SKY * self.normal.xz().length() } else { 0.0 };
        Aabb::from_center_size(points.center(), points.size() + 4.0 * self.radius + 2.0 * tilted)
    }

    /// The surface under a point, or else the one that the point is under.
    fn land(&self, surfaces: &Surfaces, point: Vec3, reach: f32) -> Option<Landing> {
        let from = |lift: f32| {
            let landing = surfaces.cast_at_fronts(&Ray::new(point + self.normal * lift, -self.normal));
            landing.filter(|it| it.distance <= lift + reach)
        };
        match self.only_on {
            Some(object) => from(SKY + reach).filter(|landing| landing.object == object),
            None => from(LIFT).or_else(|| from(reach)),
        }
    }

    /// The copies after each dab has brought its disc up to the density.
    pub fn paint(&self, copies: &Copies<'_>, surfaces: &Surfaces) -> Result<Layer> {
        let Copies { settings, world, .. } = *copies;
        let each_dab = settings.density.max(0.0) / 100.0 * std::f32::consts::PI * self.radius.powi(2);
        if each_dab * self.points.len() as f32 > MAX_COPIES {
            return Err(format!(
                "one stroke may paint {MAX_COPIES} copies: use a lower density or a smaller radius"
            ));
        }
        let (own_from_world, mut layer) = (inverse(&world)?, copies.layer.clone());
        let (across, along) = self.normal.any_orthonormal_pair();
        for &point in &self.points {
            // Each dab draws its own numbers, so a stroke is the same whether it comes whole or dab by dab.
            let bits = point.to_array().map(f32::to_le_bytes);
            let mut random = fastrand::Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(
                bits.as_flattened(),
                self.seed,
            ));
            let center = self.land(surfaces, point, SKY).map_or(point, |landing| landing.point);
            let (mut crowd, mut present) = (Crowd { room: settings.spacing, cubes: FxHashMap::default() }, 0);
            let near =
                Aabb::from_center_size(center, Vec3::splat(3.0 * self.radius + 2.0 * settings.spacing));
            for (.., copy) in copies_in(&layer, near.transformed(&own_from_world)) {
                let position = world.transform_point3(copy.position);
                present += usize::from(self.covers(center, position));
                crowd.add(position);
            }

            let mut placed = Vec::new();
            for _ in present..(each_dab + random.f32()) as usize {
                // A crowded spot is tried again elsewhere. A spot with no fit surface is not, or the rest would fill up.
                let mut darts = (0..4).map(|_| {
                    let offset = Vec2::from_angle(random.f32() * std::f32::consts::TAU)
                        * random.f32().sqrt()
                        * self.radius;
                    self.land(surfaces, center + across * offset.x + along * offset.y, self.radius)
                });
                let landing = darts.find(|it| it.is_none_or(|it| crowd.has_room_at(it.point))).flatten();
                let slope = |landing: &Landing| landing.normal.y.clamp(-1.0, 1.0).acos().to_degrees();
                let fits = |it: &Landing| {
                    (settings.slopes[0] - 0.05..=settings.slopes[1] + 0.05).contains(&slope(it))
                };
                let Some(landing) = landing.filter(fits) else { continue };
                crowd.add(landing.point);
                let copy = Placed {
                    position: own_from_world.transform_point3(landing.point),
                    scale: settings.scales[0] + (settings.scales[1] - settings.scales[0]) * random.f32(),
                    turn_degrees: settings.turn_degrees * random.f32(),
                    lean: lean(own_from_world.transform_vector3(landing.normal), settings),
                };
                placed.push((Placed::chunk_of(copy.position), copy.item(random.u64(..1 << 36))));
            }
            placed.sort_by_key(|(chunk, item)| (chunk.to_array(), item.id));
            let mut patch = Patch::default();
            placed.into_iter().for_each(|(chunk, item)| patch.put_item(chunk, item));
            patch.apply_to(&mut layer);
        }
        Ok(layer)
    }

    fn covers(&self, center: Vec3, position: Vec3) -> bool {
        let offset = position - center;
        offset.reject_from_normalized(self.normal).length() <= self.radius
            && offset.dot(self.normal).abs() <= self.radius
    }

    /// Removes the copies under the dabs.
    pub fn erase(&self, copies: &Copies<'_>, surfaces: &Surfaces) -> Result<Layer> {
        let (own_from_world, mut patch, mut layer) =
            (inverse(&copies.world)?, Patch::default(), copies.layer.clone());
        for &point in &self.points {
            let center = self.land(surfaces, point, SKY).map_or(point, |landing| landing.point);
            let near =
                Aabb::from_center_size(center, Vec3::splat(3.0 * self.radius)).transformed(&own_from_world);
            for (chunk, id, copy) in copies_in(copies.layer, near) {
                if self.covers(center, copies.world.transform_point3(copy.position)) {
                    patch.remove_item(chunk, id);
                }
            }
        }
        patch.apply_to(&mut layer);
        Ok(layer)
    }
}

fn inverse(world: &Affine3A) -> Result<Affine3A> {
    Some(world.inverse()).filter(Affine3A::is_finite).ok_or_else(|| "it has a scale of zero".into())
}

fn lean(normal: Vec3, settings: &Scatter) -> Vec2 {
    let degrees = normal.angle_between(Vec3::Y).to_degrees() * settings.alignment.clamp(0.0, 1.0);
    normal.xz().normalize_or(Vec2::X) * degrees
}

impl Copies<'_> {
    /// Moves the copies that stood on `before` onto `after`. Only `area` of the terrain's own space has changed.
    pub fn following(
        &self,
        [before, after]: [&Ground; 2],
        world_from_ground: &Affine3A,
        area: Aabb,
    ) -> Patch {
        let (ground_from_own, mut patch) = (world_from_ground.inverse() * self.world, Patch::default());
        let Ok(own_from_ground) = inverse(&ground_from_own) else { return patch };
        for (chunk, id, copy) in copies_in(self.layer, area.transformed(&own_from_ground)) {
            let point = ground_from_own.transform_point3(copy.position);
            let [Some(old), Some(new)] = [before, after].map(|ground| ground.surface_at(point.xz())) else {
                continue;
            };
            if old == new || (old.0 - point.y).abs() > STANDING {
                continue;
            }
            let position = own_from_ground.transform_point3(point.with_y(new.0));
            let is_aligned = self.settings.alignment > 0.0;
            let lean = if is_aligned {
                lean(own_from_ground.transform_vector3(new.1), self.settings)
            } else {
                copy.lean
            };
            if Placed::chunk_of(position) != chunk {
                patch.remove_item(chunk, id);
            }
            patch.put_item(Placed::chunk_of(position), Placed { position, lean, ..copy }.item(id));
        }
        patch
    }
}
