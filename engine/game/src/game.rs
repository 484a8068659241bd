use std::{collections::BTreeMap, sync::Arc};

use diorama_assets::Assets;
use diorama_audio::Audio;
use diorama_components::{Links, NavAgent, Scripts};
use diorama_diagnostics::profile::scope;
use diorama_diagnostics::{Event, Level as Severity};
use diorama_physics::Physics;
use diorama_project::Bindings;
use diorama_scene::{Handle, ObjectId, Scene};
use diorama_script::{Data, Runner};
use serde_json::Value;

use crate::{
    Input, api,
    frames::Clock,
    input::StepInput,
    library::Library,
    live_edits::LiveEdits,
    players,
    replay::Origin,
    saved::SavedData,
    world::{Level, World},
};

pub(crate) const STEPS_PER_SECOND: u32 = 60;
pub const STEP_SECONDS: f32 = 1.0 / STEPS_PER_SECOND as f32;

/// All that a run starts from, besides its scene and assets.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The scene's path in the project.
    pub scene_path: String,
    /// The project's own actions.
    pub bindings: Bindings,
    /// The paths of the prefabs that scripts can list, in order.
    pub prefabs: Vec<String>,
    /// The text of the scenes and prefabs that have unsaved edits, by path, with their bulk data inside.
    pub unsaved: BTreeMap<String, String>,
    pub seed: u32,
    pub saved: SavedData,
    /// The builds of its scripts in Rust, C++ and Java.
    pub compiled: Arc<diorama_native::Catalog>,
    /// What runs its HTML pages, in a program that has that.
    pub pages: Option<diorama_pages::Engine>,
}

/// A running scene. The same scene, setup, input and edits always give the same result.
pub struct Game {
    /// Absent only while it is lent to scripts.
    pub(crate) world: Option<Box<World>>,
    /// Made when the first script needs it.
    pub(crate) runner: Option<Runner>,
    /// The scenes under the top one, bottom first.
    pub(crate) suspended: Vec<(Level, Option<Runner>)>,
    pub(crate) library: Arc<Library>,
    pub(crate) origin: Origin,
    /// What entered each step since the origin, where anything did.
    pub(crate) inputs: BTreeMap<u64, StepInput>,
    /// The last step that has been played. It is ahead of the game after a seek.
    pub(crate) last_step: u64,
    /// Whether steps follow the timeline, as in an opened recording, until the player acts.
    pub(crate) is_watching: bool,
    pub(crate) input: Input,
    pub(crate) edits: LiveEdits,
    pub(crate) clock: Clock,
    pub(crate) audio: Option<Audio>,
    pub(crate) events: Vec<Event>,
}

impl Game {
    pub fn new(scene: Scene, assets: Arc<Assets>) -> Game {
        Game::start(scene, assets, Setup::default())
    }

    pub fn start(scene: Scene, assets: Arc<Assets>, setup: Setup) -> Game {
        let library = Arc::new(Library::new(assets, &setup, &scene));
        Game::at(Origin::fresh(scene, setup), library)
    }

    /// A game in the state that a recording starts from.
    pub(crate) fn at(origin: Origin, library: Arc<Library>) -> Game {
        let mut levels: Vec<(Level, Option<Runner>)> = Vec::new();
        let mut events = Vec::new();
        for (scene, state) in &origin.levels {
            let seed = origin.seed_at(origin.progress.steps, levels.len());
            let particles = diorama_particles::Particles::new(seed.into());
            let level =
                Level { particles, ..Level::resume(scene.snapshot().with_own_ids(), state, &library.assets) };
            let runner = state.scripts.clone().and_then(|it| new_runner(&library, seed, it, &mut events));
            levels.push((level, runner));
        }
        let (level, runner) = levels.pop().expect("an origin has a scene");
        let input = Input::new(library.bindings.clone());
        let mut game = Game {
            world: Some(Box::new(World {
                depth: levels.len() + 1,
                ..World::new(level, origin.progress.clone(), library.clone())
            })),
            runner,
            suspended: levels,
            library,
            inputs: BTreeMap::new(),
            last_step: origin.progress.steps,
            origin,
            is_watching: false,
            input,
            edits: LiveEdits::default(),
            clock: Clock::default(),
            audio: None,
            events,
        };
        game.fit_all_pages();
        game
    }

    pub(crate) fn world(&self) -> &World {
        self.world.as_ref().expect("scripts have given the world back")
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        self.world.as_mut().expect("scripts have given the world back")
    }

    /// The scene on top of the stack.
    pub fn scene(&self) -> &Scene {
        &self.world().level.scene
    }

    pub fn scene_path(&self) -> &str {
        &self.world().level.path
    }

    pub fn assets(&self) -> &Arc<Assets> {
        &self.library.assets
    }

    pub fn input(&self) -> &Input {
        &self.input
    }

    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.input
    }

    /// Whether the mouse should be hidden and kept in the window: with a player, unless a script says otherwise
    /// or a widget has the focus.
    pub fn wants_mouse(&self) -> bool {
        let is_wanted =
            self.world().progress.wants_mouse.unwrap_or_else(|| players::first(self.scene()).is_some());
        is_wanted && !self.has_focus()
    }

    /// Whether a script has ended the game. No more steps are taken.
    pub fn has_quit(&self) -> bool {
        self.world().has_quit
    }

    pub fn saved_data(&self) -> &SavedData {
        &self.world().progress.saved
    }

    /// Simulates [`STEP_SECONDS`], with the input and edits that are waiting.
    pub fn step(&mut self) {
        if self.has_quit() {
            return;
        }
        self.route_input();
        let known = &self.world.as_ref().expect("scripts have given the world back").progress;
        let mut input = self.input.take_step(known);
        input.interface = self.take_happenings();
        input.pages = self.take_page_input();
        self.is_watching &= self.steps() < self.last_step
            && !self.edits.are_waiting()
            && input.actions.values().all(|it| *it == 0.0)
            && !input.pages.values().flatten().any(|it| matches!(it.1, diorama_pages::Input::Button { .. }))
            && !input.interface.values().flatten().any(|it| matches!(it, diorama_hud::Happening::Click(_)));
        if self.is_watching && self.repeat_step().is_ok() {
            return;
        }
        (input.edits, input.held) = self.take_live_edits();
        self.simulate(&input);
        // Playing on from an earlier step replaces what came after it.
        self.last_step = self.steps();
        self.inputs.split_off(&self.last_step);
        if input != StepInput::default() {
            self.inputs.insert(self.last_step, input);
        }
    }

    /// One step. The input's edits are already in the scene.
    pub(crate) fn simulate(&mut self, input: &StepInput) {
        self.clock.previous.clear();
        self.world_mut().begin_step(input);
        if input.screen.is_some() {
            self.tell_all_of_resize();
            self.fit_all_pages();
        }
        let mut is_blocked = self.step_level(input, self.suspended.len());
        for depth in (0..self.suspended.len()).rev() {
            if is_blocked {
                break;
            }
            self.swap_with_top(depth);
            is_blocked = self.step_level(input, depth);
            self.swap_with_top(depth);
        }
        self.change_stack();
    }

    /// Steps the scene that the world holds, and says whether it blocks those below.
    fn step_level(&mut self, input: &StepInput, depth: usize) -> bool {
        let level = &mut self.world_mut().level;
        level.look = Some(players::turned(
            level.look.unwrap_or_else(|| players::first_look(&level.scene)),
            input.turn,
        ));
        players::steer(self.world_mut());
        if self.runner.is_none() && self.scene().iter::<Scripts>().next().is_some() {
            let seed = self.origin.seed_at(self.steps(), depth);
            self.runner = new_runner(&self.library, seed, Default::default(), &mut self.events);
        }
        self.hear_interface(input.interface.get(&depth).map_or(&[], Vec::as_slice));
        self.hear_pages(input.pages.get(&depth).map_or(&[], Vec::as_slice));
        self.run_scripts(|runner| runner.update(STEP_SECONDS));
        self.step_turns();
        scope("Navigation", || crate::walkers::step(&mut self.world_mut().level));

        scope("Animation", || self.animate());
        let Level { scene, physics, .. } = &mut self.world_mut().level;
        scope("Physics", || physics.step(scene, STEP_SECONDS));
        let is_heard = self.runner.is_some() || self.scene().iter::<Links>().next().is_some();
        let contacts = if is_heard { self.list_contacts() } else { Vec::new() };
        self.run_scripts(|runner| {
            runner.welcome();
            for &(object, method, other) in &contacts {
                runner.notify(object, method, &Data::Object(other));
            }
            runner.deliver_messages();
        });
        self.follow_links(&contacts);
        self.remove_the_doomed();
        scope("Pages", || self.step_pages(depth));
        crate::flat_cameras::step(self.world_mut());
        let World { level, library, .. } = self.world_mut();
        scope("Particles", || level.particles.step(&level.scene, &library.assets, STEP_SECONDS, &|_| true));
        level.sprites.step(&mut level.scene, &library.assets);
        players::aim_cameras(
            &mut level.scene,
            &level.physics,
            level.look.unwrap_or_default(),
            &mut |_, _| {},
        );
        level.is_blocking
    }

    pub(crate) fn run_scripts(&mut self, run: impl FnOnce(&mut Runner)) {
        if let Some(runner) = &mut self.runner {
            self.world = self.world.take().map(|world| scope("Scripts", || runner.with_host(world, run)));
        }
    }

    /// Who is told of each contact, by which method, and of which other object.
    fn list_contacts(&self) -> Vec<(ObjectId, &'static str, ObjectId)> {
        let Level { scene, physics, .. } = &self.world().level;
        let mut calls = Vec::new();
        for &(touch, has_begun) in physics.contact_events() {
            let method = match (touch.is_trigger, has_begun) {
                (false, true) => "contact_enter",
                (false, false) => "contact_leave",
                (true, true) => "trigger_enter",
                (true, false) => "trigger_leave",
            };
            let [a, b] = touch.objects;
            for (own, other) in [(a, b), (b, a)] {
                let body =
                    scene.find(own).and_then(|own| physics.body_of(scene, own)).map(|body| scene.id(body));
                calls.extend(
                    [Some(own), body.filter(|&body| body != own)]
                        .into_iter()
                        .flatten()
                        .map(|it| (it, method, other)),
                );
            }
        }
        calls
    }

    /// And what their scripts destroy as they stop.
    pub(crate) fn remove_the_doomed(&mut self) {
        while !self.world().doomed.is_empty() {
            self.remove_the_listed();
        }
    }

    fn remove_the_listed(&mut self) {
        for (id, component) in std::mem::take(&mut self.world_mut().doomed) {
            let scene = self.scene();
            let Some(object) = scene.find(id) else { continue };
            let leaving: Vec<Handle> = match component {
                None => scene.subtree(object).collect(),
                Some(_) if component == scene.registry().id_of::<Scripts>() => vec![object],
                Some(_) => Vec::new(),
            };
            let leaving: Vec<ObjectId> = leaving.into_iter().map(|object| scene.id(object)).collect();
            self.run_scripts(|runner| leaving.into_iter().for_each(|id| runner.stop(id)));
            let Level { scene, physics, .. } = &mut self.world_mut().level;
            if component == scene.registry().id_of::<NavAgent>() {
                physics.walk(object, glam::Vec3::ZERO);
            }
            match component {
                Some(component) => scene.remove_component(object, component),
                None => scene.destroy(object),
            }
        }
    }

    /// Calls every script's `stop`, top scene first. The game takes no more steps.
    pub fn stop(&mut self) {
        self.run_scripts(|runner| runner.stop_all());
        while self.pop_level() {
            self.run_scripts(|runner| runner.stop_all());
        }
        self.world_mut().has_quit = true;
        self.audio = None;
        // Freeing a large level's colliders takes a while, and nothing has to wait for that.
        let empty = Physics::new(&Scene::new(self.scene().registry().clone()), self.assets().clone());
        let physics = std::mem::replace(&mut self.world_mut().level.physics, empty);
        std::thread::Builder::new().spawn(move || drop(physics)).ok();
    }

    /// How many steps have been taken.
    pub fn steps(&self) -> u64 {
        self.world().progress.steps
    }

    /// What went wrong in physics and sound since the last call, as sentences.
    pub fn take_problems(&mut self) -> Vec<String> {
        let mut problems = self.world_mut().level.physics.take_problems();
        problems.extend(self.suspended.iter_mut().flat_map(|(level, _)| level.physics.take_problems()));
        problems.extend(self.audio.iter_mut().flat_map(Audio::take_problems));
        problems
    }

    /// What scripts printed since the last call, and their errors.
    pub fn take_events(&mut self) -> Vec<Event> {
        let runners = self.runner.iter().chain(self.suspended.iter().flat_map(|(_, runner)| runner));
        self.events.extend(runners.flat_map(Runner::take_events));
        let of_pages: Vec<Event> =
            self.levels_mut().flat_map(|(_, level, _)| level.pages.take_events()).collect();
        self.events.extend(of_pages);
        std::mem::take(&mut self.events)
    }

    /// `{"objects": [...]}`, with every object described in tree order.
    pub fn dump(&self) -> Value {
        let objects = self.scene().walk().map(|object| self.scene().describe(object)).collect();
        Value::from_iter([("objects", Value::Array(objects))])
    }
}

fn new_runner(
    library: &Library,
    seed: u32,
    carried: diorama_script::Carried,
    events: &mut Vec<Event>,
) -> Option<Runner> {
    let runner = Runner::new(library.assets.clone(), &api::names(), seed, carried);
    let runner = runner.map(|runner| runner.with_compiled(library.compiled.clone(), &api::names()));
    runner.map_err(|error| events.push(Event::new(Severity::Error, "script.error", error))).ok()
}
