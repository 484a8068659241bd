//! The running game, what is left of it when it stops, and what the editor knows of scripts.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, SystemTime},
};

use diorama_commands::{History, Result, Step, refuse};
use diorama_diagnostics::{Event, Level};
use diorama_game::{
    Declared, Game, Setup,
    saved::{self, SaveFile},
};
use diorama_project::PREFAB_SUFFIX;
use diorama_scene::{Scene, text};
use glam::Vec3;

use crate::{Role, Workspace, commands::play::Start, document::unsaved_documents};

pub(crate) struct Play {
    pub game: Game,
    pub history: History,
    /// Edits from before a reset or a seek, which undo no longer reaches but which can still be kept.
    pub earlier_edits: Vec<Step>,
    pub save_file: Option<SaveFile>,
    /// What started it, for a reset to do again.
    pub start: Start,
}

/// A game that has stopped.
pub struct LastRun {
    /// The scene that it was started from.
    pub path: String,
    /// As it was at the end.
    pub scene: Scene,
    /// What was done to it by hand and has not been kept, oldest first.
    pub edits: Vec<Step>,
}

/// The fields of each script that has been asked about.
#[derive(Default)]
pub(crate) struct ScriptFields(RefCell<HashMap<String, std::result::Result<Arc<Declared>, String>>>);

impl ScriptFields {
    pub fn forget(&self) {
        self.0.take();
    }
}

impl Play {
    pub fn new(game: Game) -> Play {
        Play {
            game,
            history: History::default(),
            earlier_edits: Vec::new(),
            save_file: None,
            start: Start::default(),
        }
    }

    /// For when the scene is no longer what the history's steps were made in.
    pub fn forget_history(&mut self) {
        let history = std::mem::take(&mut self.history);
        self.earlier_edits.extend(history.steps().iter().take(history.position()).cloned());
    }
}

impl Workspace {
    /// For its input and its frames. Edits go through commands.
    pub fn game_mut(&mut self) -> Option<&mut Game> {
        self.play.as_mut().map(|play| &mut play.game)
    }

    /// Lets a running game catch up with real time.
    pub fn advance_game(&mut self, elapsed: Duration) {
        if let Some(play) = &mut self.play {
            play.game.set_dragging(self.open_step.is_some());
            play.game.advance(elapsed);
        }
        self.catch_up();
    }

    /// The game that stopped last, while its scene is the current one.
    pub fn last_run(&self) -> Option<&LastRun> {
        self.last_run.as_ref().filter(|run| run.path == self.current && self.play.is_none())
    }

    /// The fields that a script declares, or why it cannot be run.
    pub fn script_fields(&self, path: &str) -> std::result::Result<Arc<Declared>, String> {
        let read = || match diorama_native::Language::of(path) {
            Some(_) => self.compiled_fields(path).map(Arc::new),
            None => diorama_game::declared_fields(&self.assets, path).map(Arc::new),
        };
        self.script_fields.0.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// Takes in changes to the files of scripts. Any of them may require any other.
    pub(crate) fn reload_scripts(&mut self) {
        self.script_fields.forget();
        if self.game_mut().is_some_and(Game::reload_scripts) {
            self.log.push(Event::new(Level::Info, "script.reloaded", "Reloaded the scripts and pages"));
        }
    }

    pub(crate) fn play_mut(&mut self) -> Result<&mut Play> {
        self.play.as_mut().ok_or_else(|| refuse("the game is not running: start it with play.start"))
    }

    /// A copy of the document at `path` as a game has it, and the setup of a run that starts there.
    pub(crate) fn prepare_run(&mut self, path: &str) -> Result<(Scene, Setup)> {
        let mut copy = self.ready_document(path)?.scene().snapshot();
        copy.dissolve_instances();
        let prefabs =
            self.files().paths().filter(|path| path.ends_with(PREFAB_SUFFIX)).map(str::to_owned).collect();
        self.request_builds();
        self.await_builds();
        let (bindings, compiled) = (self.project.settings.input.clone(), self.native.catalog.clone());
        Ok((
            copy,
            Setup {
                scene_path: path.to_owned(),
                bindings,
                prefabs,
                unsaved: self.unsaved_texts(path),
                compiled,
                pages: Some(diorama_webui::open),
                ..Setup::default()
            },
        ))
    }

    /// The whole text of each scene and prefab with unsaved edits, but for the one that a run starts in.
    pub(crate) fn unsaved_texts(&mut self, start: &str) -> BTreeMap<String, String> {
        let marked = unsaved_documents(&self.project).into_iter().map(|(path, _)| path);
        let paths: BTreeSet<String> =
            marked.chain(self.documents.keys().cloned()).filter(|it| it != start).collect();
        let with_text = |path: String| {
            let text = text::write_whole(self.load(&path).ok().filter(|it| !it.is_saved())?.scene());
            Some((path, text))
        };
        paths.into_iter().filter_map(with_text).collect()
    }

    /// A headless run is the same every time. One in the editor has its own seed, saved data and sound.
    pub(crate) fn new_play(&mut self, start: Start) -> Result<Play> {
        let (scene, mut setup) = self.prepare_run(&self.current.clone())?;
        let mut save_file = None;
        if self.role == Role::Editor {
            setup.seed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
            let opened = SaveFile::open(&self.project.local_folder().join(saved::FILE_NAME));
            save_file = opened.map_err(|error| self.warn("play.problem", error)).ok();
            setup.saved = save_file.as_ref().map(|file| file.data().clone()).unwrap_or_default();
        }
        setup.seed = start.seed.unwrap_or(setup.seed);
        let mut game = Game::start(scene, self.assets.clone(), setup);
        if let Some(eye) = start.eye {
            let forward = (start.target.unwrap_or_default() - eye).try_normalize().unwrap_or(Vec3::NEG_Z);
            diorama_game::place_player(game.scene_mut(), eye, forward)?;
        }
        Ok(Play { save_file, start, ..Play::new(game) })
    }

    pub(crate) fn begin_play(&mut self, mut play: Play) {
        if self.role == Role::Editor {
            play.game.enable_sound();
        }
        (self.play, self.last_run) = (Some(play), None);
    }

    /// Logs what the game has to say, and writes what it has saved.
    pub(crate) fn hear_game(&mut self) {
        let Some(Play { game, save_file, .. }) = &mut self.play else { return };
        game.take_events().into_iter().for_each(|event| self.log.push(event));
        let unsaved = save_file.as_mut().and_then(|file| file.keep(game.saved_data()).err());
        for problem in game.take_problems().into_iter().chain(unsaved.map(|error| error.to_string())) {
            self.warn("play.problem", problem);
        }
    }
}
