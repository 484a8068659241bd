//! The living particles of one profile and texture.

use diorama_assets::data::{ParticleBlending, ParticleProfile};
use diorama_assets::{Assets, Filter};
use diorama_draw::{Card, Cards, Image, Orientation};
use diorama_scene::{AssetRef, ObjectId, Scene};
use glam::{Affine3A, Vec2, Vec3};

use crate::{color_at, looks, scale_at};

/// How many steps the curves over a life are kept in.
const AGES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub position: Vec3,
    pub age: f32,
    pub velocity: Vec3,
    pub life: f32,
    pub size: f32,
    /// In radians, at its birth.
    pub angle: f32,
    pub spin: f32,
    /// Which of the pool's frames it moves in. The first is the world.
    pub(crate) frame: u32,
}

pub(crate) struct Pool {
    pub profile: ParticleProfile,
    /// The oldest first.
    pub particles: Vec<Particle>,
    /// Where each emitter of particles in local space is, or last was.
    frames: Vec<(Option<ObjectId>, Affine3A)>,
    image: Option<Image>,
    /// The scale and the linear colour at each age.
    looks: Vec<(f32, [f32; 4])>,
}

impl Pool {
    pub fn new(profile: ParticleProfile, texture: Option<&AssetRef>, assets: &Assets) -> Self {
        let frames = vec![(None, Affine3A::IDENTITY)];
        let mut pool = Self {
            profile: ParticleProfile::default(),
            particles: Vec::new(),
            frames,
            image: None,
            looks: Vec::new(),
        };
        pool.restyle(profile, texture, assets);
        pool
    }

    pub fn restyle(&mut self, profile: ParticleProfile, texture: Option<&AssetRef>, assets: &Assets) {
        let surface = texture.or(profile.texture.as_ref()).map(|path| assets.surface(path.as_str()));
        let map =
            surface.as_ref().and_then(|surface| surface.regions.first()?.material.base_color_map.as_ref());
        let own = map
            .map(|map| Image { pixels: map.image.clone(), is_smooth: map.sampler.magnify == Filter::Linear });
        let look = |step: usize| {
            let age = step as f32 / AGES as f32;
            let [red, green, blue, alpha] = color_at(&profile.color_over_life, age).to_linear();
            let bright = Vec3::new(red, green, blue) * profile.brightness;
            (scale_at(&profile.size_over_life, age), bright.extend(alpha).to_array())
        };
        self.looks = (0..=AGES).map(look).collect();
        (self.image, self.profile) = (own.or_else(|| looks::image_of(profile.look)), profile);
    }

    /// The number of the frame of an emitter whose particles go where it goes.
    pub fn frame_of(&mut self, id: ObjectId, world: Affine3A) -> u32 {
        let index = self.frames.iter().position(|(owner, _)| *owner == Some(id)).unwrap_or_else(|| {
            self.frames.push((Some(id), world));
            self.frames.len() - 1
        });
        index as u32
    }

    pub fn step(&mut self, scene: &Scene, seconds: f32) {
        let (pull, kept) =
            (Vec3::from(self.profile.gravity) * seconds, 1.0 / (1.0 + self.profile.drag * seconds));
        self.particles.retain_mut(|particle| {
            particle.velocity = (particle.velocity + pull) * kept;
            particle.position += particle.velocity * seconds;
            particle.age += seconds;
            particle.age < particle.life
        });
        let mut has_orphans = false;
        for (owner, world) in &mut self.frames[1..] {
            match owner.and_then(|id| scene.find(id)) {
                Some(object) => *world = scene.world(object),
                None => has_orphans = true,
            }
        }
        if has_orphans {
            self.release_orphans(scene);
        }
    }

    /// Leaves the particles of emitters that have gone in the world, where they are.
    fn release_orphans(&mut self, scene: &Scene) {
        let old = std::mem::take(&mut self.frames);
        let mut keep = |&(owner, world): &(Option<ObjectId>, Affine3A)| {
            owner.is_none_or(|id| scene.find(id).is_some()).then(|| {
                self.frames.push((owner, world));
                self.frames.len() as u32 - 1
            })
        };
        let numbers: Vec<Option<u32>> = old.iter().map(&mut keep).collect();
        for particle in &mut self.particles {
            let (world, number) = (old[particle.frame as usize].1, numbers[particle.frame as usize]);
            if number.is_none() {
                (particle.position, particle.velocity) =
                    (world.transform_point3(particle.position), world.transform_vector3(particle.velocity));
            }
            particle.frame = number.unwrap_or(0);
        }
    }

    pub fn cards(&self, lag: f32) -> Cards {
        let ParticleProfile { columns, rows, stretch, .. } = self.profile;
        let (pictures, cell) = (columns * rows, Vec2::new(columns as f32, rows as f32).recip());
        let card = |particle: &Particle| {
            let (world, age) = (&self.frames[particle.frame as usize].1, particle.age / particle.life);
            let ((scale, color), direction) = (
                self.looks[((age * AGES as f32).round() as usize).min(AGES)],
                world.transform_vector3(particle.velocity),
            );
            let picture = ((age * pictures as f32) as u32).min(pictures - 1);
            let (corner, width) = (
                Vec2::new((picture % columns) as f32, (picture / columns) as f32) * cell,
                particle.size * scale,
            );
            Card {
                center: world.transform_point3(particle.position) - direction * lag.min(particle.age),
                size: Vec2::new(
                    width,
                    if stretch > 0.0 { width + direction.length() * stretch } else { width },
                ),
                angle: if stretch > 0.0 {
                    0.0
                } else {
                    particle.angle + particle.spin * (particle.age - lag)
                },
                direction,
                uv: [corner.x, corner.y, corner.x + cell.x, corner.y + cell.y],
                color,
            }
        };
        Cards {
            image: self.image.clone(),
            is_additive: self.profile.blending == ParticleBlending::Additive,
            orientation: if stretch > 0.0 { Orientation::Along } else { Orientation::Camera },
            cards: self.particles.iter().map(card).collect(),
        }
    }
}
