//! Rigid bodies and colliders that follow a scene. No rapier type is in the public API.
//!
//! Objects enter the simulation in the order of their ids, so a run depends on what the scene holds and
//! never on how it came to hold it.

mod bodies;
mod colliders;
mod follow;
mod frame;
mod hull;
mod problems;
mod shapes;
mod write_back;

use std::sync::Arc;

use diorama_assets::Assets;
use diorama_scene::{ChangeCursor, Handle, Scene};
use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;
use rustc_hash::FxHashMap;

use crate::{
    bodies::Body,
    colliders::{CarrierFilter, Solid},
    problems::Problems,
    shapes::Shapes,
};

/// Metres a second, each second.
pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// How far from the origin physics reaches along each axis, in metres.
pub const RANGE: f32 = 1e6;

/// The simulation of one scene.
pub struct Physics {
    world: PhysicsWorld,
    bodies: FxHashMap<Handle, Body>,
    solids: FxHashMap<Handle, Solid>,
    shapes: Shapes,
    cursor: ChangeCursor,
    /// Objects that the last step's own writes left out of date.
    outdated: Vec<Handle>,
    steps: u64,
    problems: Problems,
}

impl Physics {
    pub fn new(scene: &Scene, assets: Arc<Assets>) -> Physics {
        let mut physics = Physics {
            world: PhysicsWorld { gravity: GRAVITY, ..PhysicsWorld::default() },
            bodies: FxHashMap::default(),
            solids: FxHashMap::default(),
            shapes: Shapes::new(assets),
            cursor: ChangeCursor::default(),
            outdated: Vec::new(),
            steps: 0,
            problems: Problems::default(),
        };
        physics.follow(scene);
        physics
    }

    /// Takes in what changed in the scene, simulates `seconds`, and moves the objects whose bodies moved.
    pub fn step(&mut self, scene: &mut Scene, seconds: f32) {
        self.follow(scene);
        self.world.integration_parameters.dt = seconds;
        self.world.step_with_events(&CarrierFilter(scene), &());
        self.steps += 1;
        self.write_back(scene);
        self.cursor = scene.cursor();
    }

    /// The velocity of an object's body, in metres a second.
    pub fn velocity(&self, object: Handle) -> Option<Vec3> {
        Some(self.world.bodies[self.bodies.get(&object)?.simulated].linvel())
    }

    /// How many distinct hulls and triangle meshes are in memory.
    pub fn model_shape_count(&self) -> usize {
        self.shapes.model_shape_count()
    }

    /// What went wrong since the last call. Each problem of an object is given once.
    pub fn take_problems(&mut self) -> Vec<String> {
        self.problems.take()
    }
}
