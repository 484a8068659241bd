use std::sync::Arc;

use diorama_assets::Assets;
use diorama_physics::Physics;
use diorama_scene::{Edit, Handle, Scene, text};
use glam::{Affine3A, Vec3};
use serde_json::{Value, json};

pub const G: f32 = 9.81;

/// A scene being simulated. Its objects are named after their ids.
pub struct Run {
    pub scene: Scene,
    pub physics: Physics,
}

impl Run {
    pub fn new(objects: Value) -> Run {
        Run::with_assets(objects, Arc::new(Assets::new("no-such-folder")))
    }

    pub fn with_assets(mut objects: Value, assets: Arc<Assets>) -> Run {
        for (id, object) in objects.as_object_mut().unwrap() {
            object["name"] = json!(id);
        }
        let file = json!({ "format": text::FORMAT, "version": 1, "objects": objects });
        let scene = text::read_scene(&diorama_components::registry(), &file.to_string()).unwrap();
        Run { physics: Physics::new(&scene, assets), scene }
    }

    pub fn seconds(&mut self, seconds: f32) -> &mut Run {
        for _ in 0..(seconds * 60.0).round() as u32 {
            self.physics.step(&mut self.scene, 1.0 / 60.0);
        }
        self.scene.check_invariants().unwrap();
        self
    }

    pub fn object(&self, id: &str) -> Handle {
        self.scene.find(id.parse().unwrap()).unwrap()
    }

    pub fn world(&self, id: &str) -> Affine3A {
        self.scene.world(self.object(id))
    }

    pub fn position(&self, id: &str) -> Vec3 {
        self.world(id).translation.into()
    }

    pub fn velocity(&self, id: &str) -> Vec3 {
        self.physics.velocity(self.object(id)).unwrap()
    }

    pub fn apply(&mut self, edit: Edit) -> Edit {
        self.scene.apply(&edit).unwrap()
    }

    pub fn patch(&mut self, id: &str, patch: Value) -> &mut Run {
        self.apply(self.scene.patch_edit(self.object(id), patch.as_object().unwrap()).unwrap());
        self
    }
}

/// A slab whose top is at height 0.
pub fn floor() -> Value {
    json!({ "Transform": { "position": [0, -0.5, 0], "scale": [200, 1, 200] }, "Collider": {} })
}

/// A dynamic unit cube.
pub fn cube(position: [f32; 3]) -> Value {
    json!({ "Transform": { "position": position }, "Collider": {}, "RigidBody": {} })
}

pub fn with(mut object: Value, patch: Value) -> Value {
    diorama_scene::json::apply_patch(&mut object, &patch);
    object
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
