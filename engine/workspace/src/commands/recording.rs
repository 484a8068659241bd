//! Runs kept as files, which play again as tests.

use std::path::{Path, PathBuf};

use diorama_game::{Difference, Game, Recording};
use diorama_project::{FileError, REPLAY_SUFFIX, read_text, write_atomically};

use super::prelude::*;
use crate::playing::Play;

pub(super) fn register(table: &mut Table) {
    table.add::<Save>().add::<Open>().add::<Check>();
}

/// Save the running game up to its present step, as a test that `diorama replay` runs.
#[derive(Deserialize, JsonSchema)]
pub struct Save {
    /// A path in the project, ending in .replay.json. An earlier recording there is replaced.
    pub path: String,
}

#[derive(Serialize)]
pub struct Saved {
    pub path: String,
    pub steps: u64,
}

impl Command<Workspace> for Save {
    const NAME: &'static str = "recording.save";
    const ACCESS: Access = Access::Read;
    type Output = Saved;

    fn run(self, workspace: &mut Workspace) -> Result<Saved> {
        let path = workspace.project.relative(&self.path)?;
        if !path.ends_with(REPLAY_SUFFIX) {
            return Err(refuse(format!("{path} is no name for a recording: end it with {REPLAY_SUFFIX}")));
        }
        let recording = workspace.play_mut()?.game.record().map_err(refuse)?;
        write_atomically(&workspace.project.absolute(&path)?, recording.to_text().as_bytes())?;
        workspace.files = None;
        Ok(Saved { path, steps: recording.steps })
    }
}

/// The recording in a file, and a game at its first step.
fn load(workspace: &mut Workspace, path: &Path) -> Result<(Recording, Game)> {
    let text =
        read_text(&workspace.project.root().join(path)).map_err(|error| FileError::new(path, error.cause))?;
    let recording = Recording::parse(&text).map_err(|cause| FileError::new(path, cause))?;
    let run = workspace.document_path(&recording.scene).and_then(|scene| workspace.prepare_run(&scene));
    let (scene, setup) = run.map_err(|error| FileError::new(path, error))?;
    let game = recording
        .open(scene, workspace.assets.clone(), setup)
        .map_err(|cause| FileError::new(path, cause))?;
    Ok((recording, game))
}

/// Start the game at the beginning of a recording, in its scene. play.seek then reaches each of its steps.
#[derive(Deserialize, JsonSchema)]
pub struct Open {
    /// A path in the project, or an absolute one.
    pub path: PathBuf,
}

#[derive(Serialize)]
pub struct Opened {
    pub steps: u64,
}

impl Command<Workspace> for Open {
    const NAME: &'static str = "recording.open";
    const ACCESS: Access = Access::Read;
    type Output = Opened;

    fn run(self, workspace: &mut Workspace) -> Result<Opened> {
        if workspace.play.is_some() {
            return Err(refuse("the game is already running"));
        }
        workspace.commit_step()?;
        let (recording, game) = load(workspace, &self.path)?;
        super::scene::Open { path: recording.scene }.run(workspace)?;
        workspace.begin_play(Play::new(game));
        Ok(Opened { steps: recording.steps })
    }
}

/// Play recordings against the project as it is now, and report where each first differs.
#[derive(Deserialize, JsonSchema)]
pub struct Check {
    /// A path in the project, or an absolute one; every recording in the project if left out.
    pub path: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Checked {
    pub failed: usize,
    pub recordings: Vec<Verdict>,
}

#[derive(Serialize)]
pub struct Verdict {
    pub passed: bool,
    /// Starts with the recording's path.
    pub message: String,
    pub difference: Option<Difference>,
}

impl Command<Workspace> for Check {
    const NAME: &'static str = "recording.check";
    const ACCESS: Access = Access::Read;
    type Output = Checked;

    fn run(self, workspace: &mut Workspace) -> Result<Checked> {
        workspace.files = None;
        let paths: Vec<PathBuf> = match self.path {
            Some(path) => vec![path],
            None => workspace
                .files()
                .paths()
                .filter(|path| path.ends_with(REPLAY_SUFFIX))
                .map(PathBuf::from)
                .collect(),
        };
        if paths.is_empty() {
            return Err(refuse(format!(
                "the project has no recordings ({REPLAY_SUFFIX}): play, and save one with recording.save"
            )));
        }
        let verdict = |path: &PathBuf| match load(workspace, path) {
            Ok((recording, mut game)) => {
                let difference = recording.check(&mut game);
                let outcome = difference
                    .as_ref()
                    .map_or(format!("the same for {} steps", recording.steps), Difference::to_string);
                // A script that has broken is the likeliest cause.
                let errors = game
                    .take_events()
                    .into_iter()
                    .filter(|it| matches!(&*it.code, "script.error" | "page.error") && difference.is_some());
                let errors: String = errors.map(|event| format!("\n  {}", event.message)).collect();
                Verdict {
                    passed: difference.is_none(),
                    message: format!("{}: {outcome}{errors}", path.display()),
                    difference,
                }
            }
            Err(error) => Verdict { passed: false, message: error.to_string(), difference: None },
        };
        let recordings: Vec<Verdict> = paths.iter().map(verdict).collect();
        Ok(Checked { failed: recordings.iter().filter(|it| !it.passed).count(), recordings })
    }
}
