//! Rigid bodies and colliders that follow a scene. No rapier type is in the public API.
//!
//! Objects enter the simulation in the order of their ids, so a run depends on what the scene holds and
//! never on how it came to hold it.

mod bodies;
mod characters;
mod colliders;
mod contacts;
mod follow;
mod frame;
mod generated;
mod hull;
mod joints;
mod layers;
mod motion;
mod one_way;
mod problems;
mod queries;
mod shapes;
mod tilemaps;
mod triangles;
mod walker;
mod write_back;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use diorama_assets::Assets;
use diorama_scene::{Change, ChangeCursor, Handle, ObjectId, Scene};
use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};
use rustc_hash::FxHashMap;

use crate::{
    bodies::Body,
    characters::Character,
    colliders::{CarrierFilter, Solid},
    contacts::{Contacts, Listener},
    generated::Generated,
    joints::Tie,
    layers::Layers,
    problems::Problems,
    shapes::Shapes,
};
pub use crate::{
    contacts::Touch,
    queries::{Filter, Hit, Probe},
};

/// Metres a second, each second, in a scene with no `PhysicsSettings`.
pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// How far from the origin physics reaches along each axis, in metres.
pub const RANGE: f32 = 1e6;

/// The simulation of one scene.
pub struct Physics {
    world: PhysicsWorld,
    bodies: FxHashMap<Handle, Body>,
    solids: FxHashMap<Handle, Solid>,
    generated: Generated,
    tilemaps: tilemaps::Tilemaps,
    characters: BTreeMap<ObjectId, Character>,
    ties: BTreeMap<ObjectId, Tie>,
    /// The body that stands for the world in joints.
    ground: Option<RigidBodyHandle>,
    /// By slot. It lets the moves of all other objects pass at little cost.
    was_physical: Vec<bool>,
    layers: Layers,
    contacts: Contacts,
    held: Vec<Handle>,
    /// Colliders that queries would miss until the next step.
    unindexed: Vec<ColliderHandle>,
    shapes: Shapes,
    cursor: ChangeCursor,
    /// Changes from before the cursor that have not been taken in.
    unread: Vec<Change>,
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
            generated: Generated::default(),
            tilemaps: Default::default(),
            characters: BTreeMap::new(),
            ties: BTreeMap::new(),
            ground: None,
            was_physical: Vec::new(),
            layers: Layers::default(),
            contacts: Contacts::default(),
            held: Vec::new(),
            unindexed: Vec::new(),
            shapes: Shapes::new(assets),
            cursor: ChangeCursor::default(),
            unread: Vec::new(),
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
        self.world.step_with_events(&CarrierFilter(scene), &Listener(Mutex::new(&mut self.contacts)));
        self.unindexed.clear();
        self.steps += 1;
        self.write_back(scene);
        self.move_characters(scene, seconds);
        self.contacts.settle();
        self.cursor = scene.cursor();
    }

    /// Takes in what changed in the scene without simulating, so that new objects can be pushed and found.
    pub fn catch_up(&mut self, scene: &Scene) {
        self.follow(scene);
        self.index_new_colliders();
    }

    /// Passes over what `visit` does to the scene, which it must take back before it returns.
    pub fn unseen<T>(&mut self, scene: &mut Scene, visit: impl FnOnce(&mut Scene, &Physics) -> T) -> T {
        let is_current = scene.changes_since(self.cursor).map(|seen| self.unread.extend(seen)).is_some();
        let result = visit(scene, self);
        if is_current {
            self.cursor = scene.cursor();
        }
        result
    }

    pub fn gravity(&self) -> Vec3 {
        self.world.gravity
    }

    /// The object whose body a collider on `object` belongs to.
    pub fn body_of(&self, scene: &Scene, object: Handle) -> Option<Handle> {
        scene.lineage(object).find(|owner| self.bodies.contains_key(owner))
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
