//! The state that a recording starts from: a scene as authored, or a game at the moment of a reload.

use std::sync::Arc;

use diorama_assets::Assets;
use diorama_components::{CharacterController, RigidBody};
use diorama_physics::Touch;
use diorama_scene::{ObjectId, Scene};
use diorama_script::{Carried, Runner};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Game, Setup,
    world::{Level, Progress},
};

pub(crate) struct Origin {
    pub seed: u32,
    pub progress: Progress,
    /// The stack, bottom first. It is never empty.
    pub levels: Vec<(Scene, LevelState)>,
}

/// What a running scene has besides its objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LevelState {
    pub path: String,
    look: Option<Vec2>,
    lets_below_run: bool,
    /// The velocity and spin of what moves.
    motions: Vec<(ObjectId, Vec3, Vec3)>,
    /// Two objects, and whether either is a trigger.
    touches: Vec<(ObjectId, ObjectId, bool)>,
    animation: diorama_animation::Animation,
    wiring: crate::links::Wiring,
    pages: std::collections::BTreeMap<ObjectId, diorama_pages::Trees>,
    turns: Option<crate::turns::Table>,
    pub scripts: Option<Carried>,
}

impl Origin {
    pub fn fresh(scene: Scene, setup: Setup) -> Origin {
        let state = LevelState { path: setup.scene_path, ..LevelState::default() };
        Origin {
            seed: setup.seed,
            progress: Progress { saved: setup.saved, ..Progress::default() },
            levels: vec![(scene, state)],
        }
    }

    /// Through JSON, so that the game goes on from exactly what a recording's file can hold.
    pub fn of(game: &Game) -> Origin {
        fn as_saved<T: Serialize + serde::de::DeserializeOwned>(value: T) -> T {
            serde_json::from_str(&diorama_scene::json::to_line(&value)).unwrap_or(value)
        }
        let below = game.suspended.iter().map(|(level, runner)| (level, runner));
        let levels = below.chain([(&game.world().level, &game.runner)]);
        let levels =
            levels.map(|(level, runner)| (level.scene.snapshot(), as_saved(level.state(runner.as_ref()))));
        Origin {
            seed: game.origin.seed,
            progress: as_saved(game.world().progress.clone()),
            levels: levels.collect(),
        }
    }

    pub fn snapshot(&self) -> Origin {
        let levels = self.levels.iter().map(|(scene, state)| (scene.snapshot(), state.clone())).collect();
        Origin { seed: self.seed, progress: self.progress.clone(), levels }
    }

    /// For scripts that begin at this step and this height in the stack.
    pub fn seed_at(&self, step: u64, depth: usize) -> u32 {
        crc32fast::hash([self.seed.into(), step, depth as u64].map(u64::to_le_bytes).as_flattened())
    }
}

impl Level {
    fn state(&self, runner: Option<&Runner>) -> LevelState {
        let (scene, physics) = (&self.scene, &self.physics);
        let bodies = scene
            .iter::<RigidBody>()
            .map(|it| it.0)
            .chain(scene.iter::<CharacterController>().map(|it| it.0));
        let motions = bodies.filter_map(|it| Some((scene.id(it), physics.velocity(it)?, physics.spin(it)?)));
        let mut motions: Vec<_> = motions.filter(|it| (it.1, it.2) != (Vec3::ZERO, Vec3::ZERO)).collect();
        motions.sort_by_key(|motion| motion.0);
        LevelState {
            path: self.path.clone(),
            look: self.look,
            lets_below_run: !self.is_blocking,
            motions,
            touches: physics.touches().map(|it| (it.objects[0], it.objects[1], it.is_trigger)).collect(),
            animation: self.animation.clone(),
            wiring: self.wiring.clone(),
            pages: self.pages.copy_trees(),
            turns: self.turns.clone(),
            scripts: runner.map(Runner::carry),
        }
    }

    pub fn resume(scene: Scene, state: &LevelState, assets: &Arc<Assets>) -> Level {
        let mut level = Level {
            look: state.look,
            animation: state.animation.clone(),
            wiring: state.wiring.clone(),
            pages: crate::pages::Pages::with_trees(&state.pages),
            turns: state.turns.clone(),
            is_blocking: !state.lets_below_run,
            ..Level::new(&state.path, scene, assets)
        };
        for &(id, velocity, spin) in &state.motions {
            if let Some(object) = level.scene.find(id) {
                level.physics.set_velocity(object, velocity);
                level.physics.set_spin(object, spin);
            }
        }
        let touches: Vec<Touch> =
            state.touches.iter().map(|&(a, b, is_trigger)| Touch::new(a, b, is_trigger)).collect();
        level.physics.assume_touches(&touches);
        level
    }
}
