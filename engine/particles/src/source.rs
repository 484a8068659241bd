//! One emitter's clock, and the births of its particles.

use std::f32::consts::{PI, TAU};

use diorama_assets::data::{EmitterShape, ParticleProfile, ParticleSpace};
use diorama_components::Emitter;
use diorama_scene::ObjectId;
use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3};

use crate::pool::{Particle, Pool};

/// An emitter that goes farther in one step has jumped, and leaves no trail on its way. In metres.
const LONGEST_TRAIL: f32 = 5.0;

pub(crate) struct Source {
    random: Rng,
    /// The time in the profile's duration; `None` while it rests.
    time: Option<f32>,
    was_emitting: bool,
    /// The fraction of a particle that the rate has yet to give.
    owed: f32,
    last_position: Option<Vec3>,
}

impl Source {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), time: None, was_emitting: false, owed: 0.0, last_position: None }
    }

    pub fn is_running(&self) -> bool {
        self.time.is_some()
    }

    pub fn restart(&mut self, is_emitting: bool) {
        (self.time, self.was_emitting, self.owed, self.last_position) = (Some(0.0), is_emitting, 0.0, None);
    }

    /// Says whether it runs.
    pub fn follow_switch(&mut self, is_emitting: bool) -> bool {
        match (self.was_emitting, is_emitting) {
            (false, true) => self.restart(true),
            (true, false) => (self.time, self.was_emitting) = (None, false),
            _ => {}
        }
        self.is_running()
    }

    /// Adds what is due in the next `seconds`, as far as `allowance` goes.
    pub fn emit(
        &mut self,
        pool: &mut Pool,
        (id, world, emitter): (ObjectId, Affine3A, &Emitter),
        seconds: f32,
        allowance: &mut usize,
    ) {
        let count = self.count_due(&pool.profile, seconds, emitter.emitting).min(*allowance);
        *allowance -= count;
        let here = Vec3::from(world.translation);
        let trail =
            self.last_position.replace(here).map(|last| last - here).filter(|it| it.length() < LONGEST_TRAIL);
        let is_local = pool.profile.space == ParticleSpace::Local;
        let frame = if is_local && count > 0 { pool.frame_of(id, world) } else { 0 };
        let scale = world.matrix3.determinant().abs().cbrt();
        for index in 0..count {
            let (profile, random) = (&pool.profile, &mut self.random);
            let (mut position, direction) = start(profile, emitter.flat, random);
            let mut within = |[low, high]: [f32; 2]| low + (high - low) * random.f32();
            let (mut velocity, life, size) =
                (direction * within(profile.speed), within(profile.life), within(profile.size) * scale);
            let [angle, spin] = [profile.angle, profile.spin].map(|range| within(range).to_radians());
            if !is_local {
                let behind = trail.unwrap_or_default() * (1.0 - (index + 1) as f32 / count as f32);
                (position, velocity) =
                    (world.transform_point3(position) + behind, world.transform_vector3(velocity));
            }
            pool.particles.push(Particle { position, age: 0.0, velocity, life, size, angle, spin, frame });
        }
    }

    fn count_due(&mut self, profile: &ParticleProfile, seconds: f32, is_emitting: bool) -> usize {
        let Some(from) = self.time else { return 0 };
        let (to, loops) = (from + seconds, profile.looping && is_emitting);
        self.time =
            if loops { Some(to % profile.duration) } else { Some(to).filter(|&to| to < profile.duration) };
        self.owed +=
            profile.rate * if loops { seconds } else { seconds.min(profile.duration - from).max(0.0) };
        let steady = self.owed.floor();
        self.owed -= steady;
        let is_due = |time: f32| {
            time < profile.duration && ((from..to).contains(&time) || loops && time + profile.duration < to)
        };
        steady as usize
            + profile
                .bursts
                .iter()
                .filter(|burst| is_due(burst.time))
                .map(|burst| burst.count as usize)
                .sum::<usize>()
    }
}

/// Where a particle starts in its emitter's space, and which way it goes.
fn start(profile: &ParticleProfile, is_flat: bool, random: &mut Rng) -> (Vec3, Vec3) {
    // Evenly among the directions within `reach` of +Y.
    let mut direction = |reach: f32| {
        if is_flat {
            return Vec2::from_angle(PI / 2.0 + reach * (random.f32() * 2.0 - 1.0)).extend(0.0);
        }
        let height = 1.0 - random.f32() * (1.0 - reach.cos());
        let across = Vec2::from_angle(TAU * random.f32()) * (1.0 - height * height).max(0.0).sqrt();
        Vec3::new(across.x, height, across.y)
    };
    let (anywhere, within_cone) = (direction(PI), direction(profile.cone_degrees.to_radians() / 2.0));
    let (position, direction) = match profile.shape {
        EmitterShape::Point => (Vec3::ZERO, anywhere),
        EmitterShape::Sphere => (anywhere * profile.radius * random.f32().cbrt(), anywhere),
        EmitterShape::Cone => {
            (anywhere.with_y(0.0).normalize_or_zero() * profile.radius * random.f32().sqrt(), within_cone)
        }
        EmitterShape::Box => (
            (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5) * Vec3::from(profile.box_size),
            Vec3::Y,
        ),
    };
    (if is_flat { position.with_z(0.0) } else { position }, direction)
}
