//! Rays, moving shapes and overlaps.

use diorama_scene::{Handle, ObjectId};
use glam::Vec3;
use rapier3d::{
    parry::query::ShapeCastOptions,
    prelude::{Collider, ColliderHandle, Pose, QueryFilter, QueryPipeline, Ray, SharedShape},
};

use crate::{Physics, RANGE, bodies::is_in_range, colliders::owner_id};

/// What a query may find.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// This object's collider and all of its body are passed over.
    pub ignored: Option<Handle>,
    /// When set, only these layers.
    pub layers: Option<Vec<String>>,
    pub finds_triggers: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Probe {
    Sphere {
        radius: f32,
    },
    /// Along the world's axes.
    Box {
        size: Vec3,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub object: ObjectId,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
}

impl Probe {
    fn shape(self) -> SharedShape {
        // Written so that NaN becomes the smallest size.
        let sane = |length: f32| if length > 1e-4 { length.min(RANGE) } else { 1e-4 };
        match self {
            Probe::Sphere { radius } => SharedShape::ball(sane(radius)),
            Probe::Box { size } => {
                SharedShape::cuboid(sane(size.x) / 2.0, sane(size.y) / 2.0, sane(size.z) / 2.0)
            }
        }
    }
}

impl Physics {
    /// The first thing that a ray, or a probe moved along it, meets within `reach` metres.
    pub fn cast(
        &self,
        probe: Option<Probe>,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        filter: &Filter,
    ) -> Option<Hit> {
        let direction = direction.try_normalize().filter(|_| is_in_range(origin) && reach >= 0.0)?;
        let reach = reach.min(4.0 * RANGE);
        let (collider, point, normal, distance) = self.query(filter, |queries| match probe {
            None => {
                let (collider, hit) =
                    queries.cast_ray_and_get_normal(&Ray::new(origin, direction), reach, true)?;
                Some((collider, origin + direction * hit.time_of_impact, hit.normal, hit.time_of_impact))
            }
            Some(probe) => {
                let options = ShapeCastOptions::with_max_time_of_impact(reach);
                let (collider, hit) = queries.cast_shape(
                    &Pose::from_translation(origin),
                    direction,
                    &*probe.shape(),
                    options,
                )?;
                Some((collider, hit.witness1, hit.normal1, hit.time_of_impact))
            }
        })?;
        Some(Hit { object: owner_id(&self.world.colliders[collider]), point, normal, distance })
    }

    /// The objects whose colliders a probe at `center` meets, in order of id.
    pub fn overlap(&self, probe: Probe, center: Vec3, filter: &Filter) -> Vec<ObjectId> {
        if !is_in_range(center) {
            return Vec::new();
        }
        let mut found: Vec<ObjectId> = self.query(filter, |queries| {
            let shape = probe.shape();
            queries
                .intersect_shape(Pose::from_translation(center), &*shape)
                .map(|(_, it)| owner_id(it))
                .collect()
        });
        found.sort_unstable();
        found
    }

    fn query<T>(&self, filter: &Filter, ask: impl FnOnce(QueryPipeline<'_>) -> T) -> T {
        let layers = filter.layers.as_ref().map(|names| self.layers.known(names));
        let is_wanted = |_: ColliderHandle, collider: &Collider| {
            layers.is_none_or(|layers| layers.intersects(collider.collision_groups().memberships))
                && (filter.finds_triggers || !collider.is_sensor())
        };
        let filter = QueryFilter {
            exclude_rigid_body: filter.ignored.and_then(|it| Some(self.bodies.get(&it)?.simulated)),
            exclude_collider: filter.ignored.and_then(|it| Some(self.solids.get(&it)?.simulated)),
            ..QueryFilter::default().predicate(&is_wanted)
        };
        ask(self.world.query_pipeline_with_filter(filter))
    }

    /// Lets queries find the colliders that were made or moved since the last step.
    pub(crate) fn index_new_colliders(&mut self) {
        let world = &mut self.world;
        for handle in self.unindexed.drain(..) {
            if let Some(collider) = world.colliders.get(handle) {
                world.broad_phase.set_aabb(&world.integration_parameters, handle, collider.compute_aabb());
            }
        }
    }
}
