//! How a character's capsule slides along things, climbs steps and finds the ground. Places are those of its feet.

use diorama_components::CharacterController;
use glam::Vec3;
use rapier3d::{
    control::{CharacterCollision, CharacterLength, KinematicCharacterController},
    parry::query::ShapeCastOptions,
    prelude::{ColliderHandle, Pose, QueryPipeline, Ray, SharedShape},
};

/// The gap that the capsule keeps from everything, in metres. It is that much smaller, so its feet are on the ground.
const SKIN: f32 = 0.01;

pub(crate) struct Walker {
    pub shape: SharedShape,
    /// From its feet.
    pub center: Vec3,
    pub controller: KinematicCharacterController,
    radius: f32,
    step_height: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Ground {
    pub collider: ColliderHandle,
    /// Where the feet are when it stands there.
    pub height: f32,
    /// That of the point that it touches, which on an edge is above the feet.
    contact_height: f32,
}

impl Walker {
    pub fn new(settings: &CharacterController) -> Walker {
        let half = settings.height.clamp(0.05, 100.0) / 2.0;
        let (radius, slope) =
            (settings.radius.clamp(0.02, half), settings.max_slope_degrees.clamp(0.0, 89.0).to_radians());
        Walker {
            shape: SharedShape::capsule_y((half - radius).max(1e-4), radius - SKIN),
            center: Vec3::Y * half,
            // Rapier's own stepping and snapping miss the edge of a step at walking speed.
            controller: KinematicCharacterController {
                offset: CharacterLength::Absolute(SKIN),
                max_slope_climb_angle: slope,
                min_slope_slide_angle: slope,
                snap_to_ground: None,
                ..KinematicCharacterController::default()
            },
            radius,
            step_height: settings.step_height.clamp(0.0, 50.0),
        }
    }

    pub fn slide(
        &self,
        queries: &QueryPipeline<'_>,
        feet: Vec3,
        by: Vec3,
        met: &mut Vec<CharacterCollision>,
    ) -> Vec3 {
        // With a time of zero rapier adds no platform motion of its own, which misses characters that stand still.
        let pose = Pose::from_translation(feet + self.center);
        feet + self
            .controller
            .move_shape(0.0, queries, &*self.shape, &pose, by, |hit| met.push(hit))
            .translation
    }

    /// Slides sideways, and if something is in the way, tries going up and over it.
    pub fn walk(
        &self,
        queries: &QueryPipeline<'_>,
        feet: Vec3,
        by: Vec3,
        met: &mut Vec<CharacterCollision>,
    ) -> Vec3 {
        // Starting just clear of the ground keeps the move from catching on it.
        let flat = self.slide(queries, feet + Vec3::Y * SKIN, by, met);
        let progress = |to: Vec3| (to - feet).dot(by);
        let is_pushing = met.iter().any(|it| {
            queries.colliders[it.handle].parent().is_some_and(|body| queries.bodies[body].is_dynamic())
        });
        if progress(flat) >= 0.99 * by.length_squared() || is_pushing {
            return flat;
        }
        let raised = self.slide(queries, feet, Vec3::Y * (self.step_height + SKIN), &mut Vec::new());
        let over = self.slide(queries, raised, by, &mut Vec::new());
        match self.find_ground(queries, over, true) {
            Some(step)
                if progress(over) > progress(flat)
                    && step.contact_height <= feet.y + self.step_height + SKIN =>
            {
                over.with_y(step.height)
            }
            _ => flat,
        }
    }

    /// What it stands on. One that `is_walking` also finds the ground a step down.
    pub fn find_ground(&self, queries: &QueryPipeline<'_>, feet: Vec3, is_walking: bool) -> Option<Ground> {
        let reach = 3.0 * SKIN + if is_walking { self.step_height.max(0.1) + SKIN } else { 0.0 };
        let is_walkable = |normal: Vec3| normal.y >= self.controller.max_slope_climb_angle.cos() - 1e-3;
        let below = |from: Vec3, reach: f32| {
            let (collider, hit) =
                queries.cast_ray_and_get_normal(&Ray::new(from, Vec3::NEG_Y), reach, true)?;
            is_walkable(hit.normal).then_some((collider, from.y - hit.time_of_impact, hit.normal))
        };
        // A ray is exact on a plane, where a moving shape is off by millimetres.
        let plane = below(feet + Vec3::Y * self.radius, 2.0 * self.radius + reach).map(
            |(collider, surface, normal)| Ground {
                collider,
                height: surface + self.radius * (normal.y.recip() - 1.0),
                contact_height: surface,
            },
        );

        let start = feet + Vec3::Y * 2.0 * SKIN;
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(reach + 2.0 * SKIN)
        };
        let hit = queries.cast_shape(
            &Pose::from_translation(start + self.center),
            Vec3::NEG_Y,
            &*self.shape,
            options,
        );
        let touched = hit.and_then(|(collider, hit)| {
            // On the edge of a step the contact is steep, and the surface just past it is not.
            let past_edge = hit.witness1 - hit.normal1.with_y(0.0).normalize_or_zero() * 0.02 + Vec3::Y * 0.1;
            let height = start.y - hit.time_of_impact + SKIN / hit.normal1.y.max(0.3);
            let is_ground =
                is_walkable(hit.normal1) || hit.normal1.y > 0.0 && below(past_edge, 0.12).is_some();
            is_ground.then_some(Ground { collider, height, contact_height: hit.witness1.y })
        });
        match (plane, touched) {
            (Some(plane), Some(touched)) if (plane.height - touched.height).abs() < SKIN => Some(plane),
            // Against a steep slope, the capsule may meet that first while the feet are on the floor.
            (Some(plane), None) if (plane.height - feet.y).abs() < 5.0 * SKIN => Some(plane),
            _ => touched,
        }
    }
}
