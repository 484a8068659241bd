//! What runs on frame time: the clock, the look direction, sound, and poses between two steps.
//! None of it reaches the simulation but through a step's input.

use std::time::Duration;

use diorama_audio::Audio;
use diorama_components::Camera;
use diorama_scene::{ChangeCursor, ChangeKind, ComponentId, Handle, Scene, Transform};
use glam::Vec2;

use crate::{Game, game::STEPS_PER_SECOND, players, world::Level};

/// The most steps that one [`Game::advance`] takes. On a machine that cannot keep up, the game slows down
/// rather than falling further behind with each frame.
pub const MAX_CATCH_UP_STEPS: u32 = 8;

const WHOLE_STEP: u128 = 1_000_000_000;
/// An object that goes farther in one step has jumped, and is not shown on its way. In metres.
const LONGEST_GLIDE: f32 = 7.0;
/// How fast a stick turns the view, in degrees a second.
const STICK_TURN: f32 = 180.0;

pub(crate) struct Clock {
    /// The time not yet simulated, in billionths of a step.
    backlog: u128,
    pub scale: f32,
    /// What the last step moved in each scene of the stack, as it was before.
    pub previous: Vec<Vec<(Handle, Transform)>>,
}

impl Default for Clock {
    fn default() -> Self {
        Clock { backlog: 0, scale: 1.0, previous: Vec::new() }
    }
}

impl Clock {
    /// How far the present is from the last step towards the next.
    pub fn share_of_step(&self) -> f32 {
        self.backlog as f32 / WHOLE_STEP as f32
    }
}

impl Game {
    /// Takes the steps that are due after `elapsed` more real time.
    pub fn advance(&mut self, elapsed: Duration) {
        self.route_input();
        self.turn_view(elapsed.as_secs_f32().min(0.25));
        let passed = elapsed.as_nanos() * u128::from(STEPS_PER_SECOND);
        self.clock.backlog += passed * (self.clock.scale * 1024.0) as u128 / 1024;
        let due = (self.clock.backlog / WHOLE_STEP).min(MAX_CATCH_UP_STEPS.into());
        self.clock.backlog %= WHOLE_STEP;
        (1..due).for_each(|_| self.step());
        if due > 0 {
            let before: Vec<_> = self.scenes().map(|scene| (scene.snapshot(), scene.cursor())).collect();
            self.step();
            let moved =
                self.scenes().zip(before).map(|(now, (before, cursor))| moved_since(now, &before, cursor));
            self.clock.previous = moved.collect();
        }

        let cues = std::mem::take(&mut self.world_mut().cues);
        if let (Some(audio), Some(world)) = (&mut self.audio, &self.world) {
            let scene = &world.level.scene;
            let cameras = scene.iter::<Camera>().filter(|(object, _)| scene.is_enabled(*object));
            let camera = cameras
                .min_by(|a, b| b.1.priority.cmp(&a.1.priority).then_with(|| scene.cmp_tree_order(a.0, b.0)));
            let levels =
                [&world.level].into_iter().chain(self.suspended.iter().rev().map(|(level, _)| level));
            let running = levels.scan(false, |is_blocked, it| {
                (!std::mem::replace(is_blocked, it.is_blocking)).then_some(&it.scene)
            });
            audio.update(
                &running.collect::<Vec<_>>(),
                camera.map(|(object, _)| object),
                &world.progress.buses,
                cues,
            );
        }
    }

    fn turn_view(&mut self, seconds: f32) {
        let sensitivity =
            players::first(self.scene()).map(|(_, player)| player).unwrap_or_default().look_sensitivity;
        let mouse =
            std::mem::take(&mut self.input.unturned) * if self.wants_mouse() { sensitivity } else { 0.0 };
        let axis = |negative, positive| self.input.action(positive) - self.input.action(negative);
        let stick = Vec2::new(axis("look_right", "look_left"), axis("look_down", "look_up"));
        self.input.turn((stick * STICK_TURN * seconds - mouse).into());
    }

    /// Game seconds for each real one. It changes how often steps are taken, and never their length.
    pub fn time_scale(&self) -> f32 {
        self.clock.scale
    }

    pub fn set_time_scale(&mut self, scale: f32) {
        self.clock.scale = if scale > 0.0 { scale.min(MAX_CATCH_UP_STEPS as f32) } else { 0.0 };
    }

    /// From now on, [`Game::advance`] plays the scene's sounds.
    pub fn enable_sound(&mut self) {
        self.audio = Some(Audio::new(self.assets().clone()));
    }

    /// Silences the game until the next [`Game::advance`].
    pub fn pause_sound(&mut self) {
        self.audio.iter_mut().for_each(|audio| audio.set_paused(true));
        // Those of single steps would all sound at once on resuming.
        self.world_mut().cues.clear();
    }

    /// Whether the next frame differs from the last even if no step comes between.
    pub fn is_gliding(&self) -> bool {
        let moves = |level: &Level| level.animation.is_moving() || level.particles.is_active();
        self.running_levels().any(moves)
            || self.levels().any(|level| level.interface.widgets.borrow().needs_painting())
            || self.levels().any(|level| level.pages.needs_painting())
            // The step that hears of a new size may change the scenes below the top one.
            || self.input.screen.is_some_and(|size| self.world().progress.screen != Some(size))
            || self.input.turn != Vec2::ZERO
            || self.clock.previous.iter().any(|moved| !moved.is_empty())
    }

    /// Shows `draw` the scene as it looks now: between the last two steps, and along the latest look direction.
    pub fn present<T>(&mut self, draw: impl FnOnce(&Scene) -> T) -> T {
        self.present_at(self.suspended.len(), draw)
    }

    /// The same for every scene of the stack, from the bottom up. `draw` is also given the scene's height in it.
    pub fn present_stack(&mut self, mut draw: impl FnMut(usize, &Scene)) {
        (0..=self.suspended.len()).for_each(|depth| self.present_at(depth, |scene| draw(depth, scene)));
    }

    fn present_at<T>(&mut self, depth: usize, draw: impl FnOnce(&Scene) -> T) -> T {
        let is_top = depth == self.suspended.len();
        if is_top && self.edits.are_waiting() {
            return draw(self.scene());
        }
        let above =
            self.suspended.iter().map(|(level, _)| level).chain([&self.world().level]).skip(depth + 1);
        let is_running = above.into_iter().all(|level| !level.is_blocking);
        let turn = if is_running { self.input.turn } else { Vec2::ZERO };
        let (share, previous) = (self.clock.share_of_step(), self.clock.previous.get(depth));
        let Level { scene, physics, look, .. } = match self.suspended.get_mut(depth) {
            Some((level, _)) => level,
            None => &mut self.world.as_mut().expect("scripts have given the world back").level,
        };
        physics.unseen(scene, |scene, physics| {
            let mut real = Vec::new();
            for &(object, before) in previous.into_iter().flatten() {
                let now = *scene.transform(object);
                let between = Transform {
                    position: before.position.lerp(now.position, share),
                    rotation: before.rotation.lerp(now.rotation, share),
                    scale: before.scale.lerp(now.scale, share),
                };
                real.push((object, now));
                scene.set_transform(object, between).ok();
            }
            if let Some(look) = *look {
                players::aim_cameras(scene, physics, players::turned(look, turn), &mut |object, now| {
                    real.push((object, now))
                });
            }
            let drawn = draw(scene);
            real.into_iter().rev().for_each(|(object, now)| _ = scene.set_transform(object, now));
            drawn
        })
    }
}

fn moved_since(scene: &Scene, before: &Scene, cursor: ChangeCursor) -> Vec<(Handle, Transform)> {
    let changes = scene.changes_since(cursor).unwrap_or_default().iter();
    let moved = changes
        .filter(|it| it.kind == ChangeKind::ComponentChanged(ComponentId::TRANSFORM))
        .map(|it| it.handle);
    let mut moved: Vec<Handle> = moved.filter(|&it| scene.is_alive(it) && before.is_alive(it)).collect();
    moved.sort_unstable();
    moved.dedup();
    let glides = |&object: &Handle| {
        before.parent(object) == scene.parent(object)
            && before.transform(object).position.distance(scene.transform(object).position) < LONGEST_GLIDE
    };
    moved.into_iter().filter(glides).map(|object| (object, *before.transform(object))).collect()
}

/// Counts frames a second, over half a second at a time so that the figure can be read.
#[derive(Default)]
pub struct FrameRate {
    frames: u32,
    time: Duration,
    pub per_second: Option<u32>,
}

impl FrameRate {
    /// Counts a frame that came `elapsed` after the last. Says whether the figure is new.
    pub fn count(&mut self, elapsed: Duration) -> bool {
        (self.frames, self.time) = (self.frames + 1, self.time + elapsed);
        let is_due = self.time >= Duration::from_millis(500);
        if is_due {
            let per_second = Some((self.frames as f32 / self.time.as_secs_f32()).round() as u32);
            *self = FrameRate { per_second, ..FrameRate::default() };
        }
        is_due
    }
}
