use std::{sync::Arc, time::Duration};

use diorama_assets::Assets;
use diorama_physics::Physics;
use diorama_scene::Scene;
use serde_json::Value;

const STEPS_PER_SECOND: u32 = 60;
pub const STEP_SECONDS: f32 = 1.0 / STEPS_PER_SECOND as f32;

/// The most steps that one [`Game::advance`] takes. On a machine that cannot keep up, the game slows down
/// rather than falling further behind with each frame.
pub const MAX_CATCH_UP_STEPS: u32 = 8;

/// A running scene. The same scene, edits and number of steps always give the same result.
pub struct Game {
    scene: Scene,
    assets: Arc<Assets>,
    physics: Physics,
    steps: u64,
    /// The time not yet simulated, in billionths of a step.
    backlog: u128,
}

impl Game {
    pub fn new(scene: Scene, assets: Arc<Assets>) -> Game {
        Game { physics: Physics::new(&scene, assets.clone()), scene, assets, steps: 0, backlog: 0 }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Edits take effect on the next step.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    pub fn assets(&self) -> &Arc<Assets> {
        &self.assets
    }

    /// Simulates [`STEP_SECONDS`].
    pub fn step(&mut self) {
        self.physics.step(&mut self.scene, STEP_SECONDS);
        self.steps += 1;
    }

    /// Takes the steps that are due after `elapsed` more real time.
    pub fn advance(&mut self, elapsed: Duration) {
        const WHOLE_STEP: u128 = 1_000_000_000;
        self.backlog += elapsed.as_nanos() * u128::from(STEPS_PER_SECOND);
        let due = self.backlog / WHOLE_STEP;
        self.backlog %= WHOLE_STEP;
        (0..due.min(MAX_CATCH_UP_STEPS.into())).for_each(|_| self.step());
    }

    /// How many steps have been taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// What went wrong in the simulation since the last call, as sentences.
    pub fn take_problems(&mut self) -> Vec<String> {
        self.physics.take_problems()
    }

    /// `{"objects": [...]}`, with every object described in tree order.
    pub fn dump(&self) -> Value {
        let objects = self.scene.walk().map(|object| self.scene.describe(object)).collect();
        Value::from_iter([("objects", Value::Array(objects))])
    }
}
