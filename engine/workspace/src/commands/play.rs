use diorama_commands::History;
use diorama_game::Game;

use super::prelude::*;
use crate::workspace::Play;

pub(super) fn register(table: &mut Table) {
    table.add::<Start>().add::<Step>().add::<Stop>();
}

fn not_playing() -> diorama_commands::CommandError {
    refuse("the game is not running: start it with play.start")
}

/// Start the game on a copy of the scene. Until it stops, reads and edits reach only that copy.
#[derive(Deserialize, JsonSchema)]
pub struct Start {}

impl Command<Workspace> for Start {
    const NAME: &'static str = "play.start";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        if workspace.play.is_some() {
            return Err(refuse("the game is already running"));
        }
        workspace.commit_step()?;
        let mut copy = workspace.scene()?.snapshot();
        copy.dissolve_instances();
        workspace.play =
            Some(Play { game: Game::new(copy, workspace.assets.clone()), history: History::default() });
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
        let game = &mut workspace.play.as_mut().ok_or_else(not_playing)?.game;
        (0..self.steps.unwrap_or(1)).for_each(|_| game.step());
        Ok(Done {})
    }
}

/// Stop the game. The scene is exactly as it was before.
#[derive(Deserialize, JsonSchema)]
pub struct Stop {}

impl Command<Workspace> for Stop {
    const NAME: &'static str = "play.stop";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.play.as_ref().ok_or_else(not_playing)?;
        workspace.cancel_step();
        workspace.play = None;
        Ok(Done {})
    }
}
