use std::collections::BTreeMap;

use diorama_project::Control;
use diorama_scene::suggest;
use glam::Vec3;

use super::prelude::*;
use crate::{LastRun, Role};

pub(super) fn register(table: &mut Table) {
    table.add::<Start>().add::<Step>().add::<Input>().add::<Seek>().add::<Reset>().add::<Stop>();
}

/// Start the game on a copy of the scene. Until it stops, reads and edits reach only that copy.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
pub struct Start {
    /// The seed of the scripts' random numbers. If left out, 0 without an editor and a new one in the editor.
    pub seed: Option<u32>,
    /// Where the player's eyes start. A scene with no player gets one.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    pub eye: Option<Vec3>,
    /// With an eye, what the player looks at; the origin if left out.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    pub target: Option<Vec3>,
}

impl Command<Workspace> for Start {
    const NAME: &'static str = "play.start";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        if workspace.play.is_some() {
            return Err(refuse("the game is already running"));
        }
        workspace.commit_step()?;
        workspace.copied_in_play.clear();
        let play = workspace.new_play(self)?;
        workspace.begin_play(play);
        Ok(Done {})
    }
}

/// Advance the running game by steps of 1/60 s.
#[derive(Deserialize, JsonSchema)]
pub struct Step {
    /// How many; one if left out.
    #[schemars(range(max = 10_000_000))]
    pub steps: Option<u32>,
}

impl Command<Workspace> for Step {
    const NAME: &'static str = "play.step";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        // An editor's watcher does this when a file is saved.
        if workspace.role == Role::Headless {
            workspace.rebuild_known_scripts();
            workspace.await_builds();
            workspace.reload_scripts();
        }
        let game = &mut workspace.play_mut()?.game;
        (0..self.steps.unwrap_or(1)).for_each(|_| game.step());
        Ok(Done {})
    }
}

/// Work the running game as a player would. It takes effect in the next step, in the order of the parameters.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Input {
    /// How far each action is pressed from now on: 1 is held, and 0 is released.
    #[serde(default)]
    pub actions: BTreeMap<String, f32>,
    /// How far to turn the view to the left, and up.
    #[schemars(extend("unit" = "°"))]
    pub turn: Option<[f32; 2]>,
    /// Where to put the mouse, from the top left of the game's picture.
    #[schemars(extend("unit" = "px"))]
    pub pointer: Option<[f32; 2]>,
    /// A widget to move the mouse to, and click.
    pub click: Option<ObjectName>,
    /// How far each key or button is pressed from now on. Unlike actions, these reach the interface first.
    #[serde(default)]
    pub controls: BTreeMap<String, f32>,
    /// Text to type.
    pub text: Option<String>,
    /// Keys and buttons to press and release, one after another.
    #[serde(default)]
    pub tap: Vec<String>,
}

impl Command<Workspace> for Input {
    const NAME: &'static str = "play.input";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let game = &mut workspace.play_mut()?.game;
        let is_unknown = |name: &&String| Control::named(name).is_none();
        if let Some(unknown) = self.controls.keys().chain(&self.tap).find(is_unknown) {
            return Err(refuse(format!("there is no key or button \"{unknown}\"")));
        }
        let mut clicked = None;
        if let Some(name) = &self.click {
            let object = name.find(game.scene())?;
            let (id, path) = (game.scene().id(object), game.scene().name_path(object));
            let middle = game.middle_of_widget(id);
            clicked = Some(middle.ok_or_else(|| refuse(format!("{path} is not a widget that shows")))?);
        }
        let input = game.input_mut();
        if let Some(unknown) = self.actions.keys().find(|&name| !input.actions().any(|known| known == name)) {
            return Err(refuse(format!(
                "there is no action \"{unknown}\"{}",
                suggest(unknown, input.actions())
            )));
        }
        self.actions.iter().for_each(|(action, value)| _ = input.set_action(action, *value));
        input.turn(self.turn.unwrap_or_default());
        self.pointer.into_iter().chain(clicked).for_each(|place| input.point_at(place));
        clicked.into_iter().for_each(|_| input.tap("mouse_left"));
        self.controls.iter().for_each(|(control, value)| input.set(control, *value));
        self.text.iter().for_each(|text| input.type_text(text));
        self.tap.iter().for_each(|control| input.tap(control));
        Ok(Done {})
    }
}

/// Put the running game as it was after an earlier step, or a later one that it has played. Playing on from there replaces the steps that followed.
#[derive(Deserialize, JsonSchema)]
pub struct Seek {
    /// 0 is the start.
    pub step: u64,
}

impl Command<Workspace> for Seek {
    const NAME: &'static str = "play.seek";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let (first, last) = workspace.play_mut()?.game.timeline().into_inner();
        if !(first..=last).contains(&self.step) {
            return Err(refuse(format!("the run has only the steps from {first} to {last}")));
        }
        workspace.cancel_step();
        let play = workspace.play_mut()?;
        play.forget_history();
        play.game.seek(self.step);
        Ok(Done {})
    }
}

/// Start the running game again from the scene as it is authored.
#[derive(Deserialize, JsonSchema)]
pub struct Reset {}

impl Command<Workspace> for Reset {
    const NAME: &'static str = "play.reset";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let start = workspace.play_mut()?.start;
        // First, since scripts may save data as they stop.
        Stop {}.run(workspace)?;
        let mut play = workspace.new_play(start)?;
        play.earlier_edits = workspace.last_run.take().map(|run| run.edits).unwrap_or_default();
        workspace.begin_play(play);
        Ok(Done {})
    }
}

/// Stop the game. The scene is exactly as it was before; play.keep brings changes over.
#[derive(Deserialize, JsonSchema)]
pub struct Stop {}

impl Command<Workspace> for Stop {
    const NAME: &'static str = "play.stop";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.play_mut()?;
        workspace.cancel_step();
        let play = workspace.play_mut()?;
        let scene = play.game.scene().snapshot();
        play.forget_history();
        play.game.stop();
        workspace.hear_game();
        let path = workspace.current.clone();
        workspace.last_run =
            workspace.play.take().map(|play| LastRun { path, scene, edits: play.earlier_edits });
        Ok(Done {})
    }
}
