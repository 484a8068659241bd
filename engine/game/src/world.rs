//! All that a step changes, and so all that scripts can reach.

use std::{collections::BTreeMap, sync::Arc};

use diorama_assets::Assets;
use diorama_audio::Cue;
use diorama_physics::Physics;
use diorama_scene::{ComponentId, ObjectId, Scene};
use diorama_script::{Arguments, Data, Host};
use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::{api, input::StepInput, library::Library, saved::SavedData, stack::StackChange};

/// The size of a game with no window, in pixels.
const HEADLESS_SCREEN: UVec2 = UVec2::new(1280, 720);

/// One scene of the stack.
pub(crate) struct Level {
    pub path: String,
    pub scene: Scene,
    pub physics: Physics,
    pub animation: diorama_animation::Animation,
    pub particles: diorama_particles::Particles,
    pub wiring: crate::links::Wiring,
    pub navigation: diorama_navigation::Navigation,
    pub sprites: crate::sprites::Sprites,
    pub interface: crate::interface::Interface,
    pub pages: crate::pages::Pages,
    pub turns: Option<crate::turns::Table>,
    /// Degrees to the left of −Z and above the horizon. The first step takes it from the scene.
    pub look: Option<Vec2>,
    /// Whether the scenes below it wait.
    pub is_blocking: bool,
}

impl Level {
    pub fn new(path: &str, scene: Scene, assets: &Arc<Assets>) -> Level {
        Level {
            path: path.to_owned(),
            physics: Physics::new(&scene, assets.clone()),
            navigation: Default::default(),
            scene,
            sprites: Default::default(),
            interface: Default::default(),
            pages: Default::default(),
            turns: None,
            animation: Default::default(),
            particles: Default::default(),
            wiring: Default::default(),
            look: None,
            is_blocking: true,
        }
    }
}

/// What outlasts any one scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    pub steps: u64,
    /// How many ids scripts have drawn.
    pub spawned: u64,
    /// How far each held action is pressed.
    pub actions: BTreeMap<String, f32>,
    pub held: Vec<ObjectId>,
    pub wants_mouse: Option<bool>,
    /// In pixels. `None` with no window.
    pub screen: Option<UVec2>,
    /// In pixels from the top left.
    pub pointer: Vec2,
    /// The volumes that scripts have set.
    pub buses: BTreeMap<String, f32>,
    pub saved: SavedData,
}

pub(crate) struct World {
    pub level: Level,
    pub progress: Progress,
    pub library: Arc<Library>,
    /// The actions that this step changed, as they were before it.
    pub actions_before: BTreeMap<String, f32>,
    pub mouse: Vec2,
    /// Objects, or single components of them, that go at the end of the step.
    pub doomed: Vec<(ObjectId, Option<ComponentId>)>,
    pub stack_changes: Vec<StackChange>,
    /// How many scenes the stack will hold after those changes.
    pub depth: usize,
    pub cues: Vec<Cue>,
    pub has_quit: bool,
    /// What the function that a script is calling has cost, in turns of a loop.
    pub work: u64,
}

impl World {
    pub fn new(level: Level, progress: Progress, library: Arc<Library>) -> World {
        World {
            level,
            progress,
            library,
            actions_before: BTreeMap::new(),
            mouse: Vec2::ZERO,
            doomed: Vec::new(),
            stack_changes: Vec::new(),
            depth: 1,
            cues: Vec::new(),
            has_quit: false,
            work: 0,
        }
    }

    pub fn begin_step(&mut self, input: &StepInput) {
        let progress = &mut self.progress;
        progress.steps += 1;
        self.actions_before.clear();
        for (action, &value) in &input.actions {
            let before = progress.actions.remove(action).unwrap_or_default();
            self.actions_before.insert(action.clone(), before);
            progress.actions.extend((value > 0.0).then(|| (action.clone(), value.min(1.0))));
        }
        self.mouse = input.mouse;
        progress.screen = input.screen.or(progress.screen);
        progress.pointer = input.pointer.unwrap_or(progress.pointer);
        input.held.iter().for_each(|held| progress.held.clone_from(held));
        let Level { scene, physics, .. } = &mut self.level;
        physics.hold(progress.held.iter().filter_map(|&id| scene.find(id)).collect());
    }

    /// In pixels.
    pub fn screen(&self) -> Vec2 {
        self.progress.screen.unwrap_or(HEADLESS_SCREEN).as_vec2()
    }

    /// How far an action is pressed, from 0 to 1.
    pub fn action(&self, name: &str) -> f32 {
        self.progress.actions.get(name).copied().unwrap_or_default()
    }

    /// Whether it was held in the step before, and whether it is in this one.
    pub fn action_edge(&self, name: &str) -> [bool; 2] {
        let now = self.action(name);
        [self.actions_before.get(name).copied().unwrap_or(now), now].map(crate::input::is_held)
    }

    /// The same in every run, unlike the ids that the editor draws.
    pub fn new_id(&mut self) -> ObjectId {
        /// `spawn`, in base 36.
        const PREFIX: u64 = 48_209_783 << 24;
        loop {
            self.progress.spawned = self.progress.spawned.wrapping_add(1);
            let id = ObjectId::from_bits(PREFIX.wrapping_add(self.progress.spawned));
            if self.level.scene.find(id).is_none() {
                return id;
            }
        }
    }
}

impl Host for World {
    fn scene(&self) -> &Scene {
        &self.level.scene
    }

    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.level.scene
    }

    fn call(&mut self, function: usize, arguments: &Arguments) -> Result<Data, String> {
        (api::FUNCTIONS[function].run)(self, arguments)
    }

    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }
}
