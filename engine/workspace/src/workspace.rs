use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use diorama_assets::Assets;
use diorama_commands::{Access, Changes, Ending, History, Result, Started, refuse};
use diorama_diagnostics::{Event, Level, Log};
use diorama_game::Game;
use diorama_project::{FileError, PREFAB_SUFFIX, Project, SCENE_SUFFIX, SETTINGS_FILE, is_scene_or_prefab};
use diorama_scene::{PrefabSource, Scene};
use serde_json::Value;

use crate::{
    Call, Document, Role,
    document::{remove_abandoned_local_writes, unsaved_documents},
    lock::{Lock, LockError},
    native::Native,
    playing::{LastRun, Play, ScriptFields},
    problems::ProjectFiles,
    watch::Watcher,
};

/// An open project. Its scenes change only through [`Workspace::run`] and the methods that group such calls.
pub struct Workspace {
    pub(crate) project: Project,
    pub(crate) role: Role,
    /// Whether this process may write. An editor in a read-only folder may try, with no lock to be had.
    pub(crate) is_writer: bool,
    /// Ahead of the lock, so that they end before it is given up.
    pub(crate) jobs: crate::running_jobs::RunningJobs,
    _lock: Option<Lock>,
    lock_wait: Duration,
    pub(crate) documents: BTreeMap<String, Document>,
    /// The documents opened by name, as opposed to prefabs loaded for their instances.
    pub(crate) tabs: Vec<String>,
    pub(crate) current: String,
    /// Prefabs as other scenes see them. Cleared whenever any prefab changes.
    pub(crate) templates: HashMap<String, PrefabSource>,
    pub(crate) assets: Arc<Assets>,
    pub(crate) files: Option<Arc<ProjectFiles>>,
    /// Of the scene that a command last looked for surfaces in.
    pub(crate) shapes: diorama_shapes::Shapes,
    pub(crate) log: Log,
    /// Counts the work of the imports, exports and bakes that [`Workspace::run`] does.
    pub progress: diorama_assets::Progress,
    pub(crate) play: Option<Play>,
    pub(crate) last_run: Option<LastRun>,
    /// Each duplicate that was made in play, and its original. A game has no instances, so keeping one needs that.
    pub(crate) copied_in_play: Vec<(diorama_scene::ObjectId, diorama_scene::ObjectId)>,
    /// For an editor to take, and follow with what it has open.
    pub(crate) made_moves: Vec<diorama_files::Moves>,
    pub(crate) script_fields: ScriptFields,
    pub(crate) native: Native,
    pub(crate) mods: crate::Mods,
    /// Edits already in the scene that will become one undo step: a drag, or a group of commands.
    pub(crate) open_step: Option<Changes>,
    pub(crate) background_save: Option<crate::background_save::BackgroundSave>,
    pub(crate) watcher: Option<Watcher>,
    pub(crate) disk_checked: Instant,
    pub(crate) studio: Option<diorama_render::Studio>,
}

/// The slow part of a command, which needs nothing of the workspace and so can run on any thread.
/// It gives its result and the events to log.
pub type Job<T> = Box<dyn FnOnce() -> Result<(T, Vec<Event>)> + Send>;

impl Workspace {
    /// Opens the project at `path`, with its main scene current. `lock_wait` is how long to wait for another writer.
    pub fn open(path: &Path, role: Role, lock_wait: Duration) -> Result<Workspace> {
        let project = Project::open(path)?;
        let mut log = Log::open(project.log_file());
        let mut workspace = Workspace {
            role,
            is_writer: false,
            jobs: Default::default(),
            _lock: None,
            lock_wait,
            documents: BTreeMap::new(),
            tabs: Vec::new(),
            current: String::new(),
            templates: HashMap::new(),
            assets: Arc::new(diorama_import::assimp::project_assets(project.root())),
            files: None,
            native: Native::open(&project, &mut log),
            mods: Default::default(),
            log,
            progress: Default::default(),
            shapes: Default::default(),
            play: None,
            last_run: None,
            copied_in_play: Vec::new(),
            made_moves: Vec::new(),
            script_fields: ScriptFields::default(),
            open_step: None,
            background_save: None,
            watcher: None,
            disk_checked: Instant::now(),
            studio: None,
            project,
        };
        workspace.assets.set_pixels_per_unit(workspace.project.settings.pixels_per_unit);
        workspace.log_settings_problems();
        // A bad main scene must not keep people from the commands that report and mend it.
        workspace.current =
            workspace.main_scene().unwrap_or_else(|_| workspace.project.settings.main_scene.clone());
        match role {
            Role::Editor => workspace.become_writer()?,
            Role::Headless => workspace.finish_dead_runs_if_free(),
        }
        Ok(workspace)
    }

    /// Runs one command. A refused one changes nothing.
    pub fn run(&mut self, call: Call) -> Result<Value> {
        self.with_access(call.access, |workspace| call.run(workspace))
    }

    /// Runs a command for a client whose current scene is `scene`, which it may change. The front scene stays.
    pub fn run_in(&mut self, scene: &mut String, call: Call) -> Result<Value> {
        self.with_current(scene, |workspace| workspace.run(call))
    }

    /// [`Workspace::run_in`], which leaves slow work to the caller, and [`Workspace::end_in`] to follow it.
    pub fn start_in(&mut self, scene: &mut String, call: Call) -> Result<Started<Workspace>> {
        self.with_current(scene, |workspace| workspace.with_access(call.access, |it| call.start(it)))
    }

    /// `access` is that of the call that was started.
    pub fn end_in(&mut self, scene: &mut String, access: Access, ending: Ending<Workspace>) -> Result<Value> {
        // What has been written is still reported if another scene has begun to play meanwhile.
        if access != Access::Edit && self.play.is_some() {
            return self.with_access(access, ending);
        }
        self.with_current(scene, |workspace| workspace.with_access(access, ending))
    }

    fn with_access<T>(&mut self, access: Access, act: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if access == Access::Write {
            self.commit_step()?;
            self.wait_for_save()?;
        }
        if access == Access::Write || access == Access::Edit && self.play.is_none() {
            self.become_writer()?;
        }
        self.glance_at_disk();
        let result = act(self);
        self.catch_up();
        result
    }

    fn with_current<T>(&mut self, scene: &mut String, act: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.play.is_some() && *scene != self.current {
            return Err(refuse(format!("the editor is playing {}: stop that first", self.current)));
        }
        let front = std::mem::replace(&mut self.current, scene.clone());
        let result = act(self);
        scene.clone_from(&self.current);
        // Unsaved edits always have a tab, so that nobody closes the project without being asked about them.
        if self.document().is_some_and(|open| !open.is_saved()) && !self.tabs.contains(scene) {
            self.tabs.push(scene.clone());
        }
        if self.play.is_none() && self.documents.contains_key(&front) {
            self.current = front;
        }
        result
    }

    /// Logs what a [`Job`] reported, and gives its result.
    pub fn finish_job<T>(&mut self, outcome: Result<(T, Vec<Event>)>) -> Result<T> {
        let (result, events) = outcome?;
        self.files = None;
        events.into_iter().for_each(|event| self.log.push(event));
        Ok(result)
    }

    /// Saves every changed document, as a headless run does when it ends.
    pub fn save_changed(&mut self) -> Result<()> {
        let role = self.role;
        self.save_those(|document| role == Role::Editor || !document.has_editors_edits())
    }

    /// Also saves what a dead editor left, in scenes that this run has not opened too.
    pub(crate) fn save_all(&mut self) -> Result<()> {
        let paths = unsaved_documents(&self.project);
        let opened: Vec<_> = paths.iter().map(|(path, _)| self.load(path).map(drop)).collect();
        self.save_those(|_| true).and(opened.into_iter().collect())
    }

    fn save_those(&mut self, is_wanted: impl Fn(&Document) -> bool) -> Result<()> {
        self.commit_step()?;
        let changed = self.documents.values_mut().filter(|document| self.is_writer && !document.is_saved());
        let wanted = changed.filter(|document| is_wanted(document));
        // One that cannot be saved does not stop the others.
        let outcomes: Vec<_> = wanted.map(|document| document.save(false, &mut self.log)).collect();
        outcomes.into_iter().collect()
    }

    /// What a dead editor left unsaved is for a person to keep or drop, not for a script to build on.
    pub(crate) fn refuse_over_dead_editor(&self, path: &str) -> Result<()> {
        if self.role == Role::Headless && self.documents.get(path).is_some_and(Document::has_editors_edits) {
            return Err(refuse(format!(
                "{path} has unsaved edits from an editor that did not close: keep them with scene.save, or drop \
                 them with scene.revert"
            )));
        }
        Ok(())
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn assets(&self) -> &Arc<Assets> {
        &self.assets
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn log_mut(&mut self) -> &mut Log {
        &mut self.log
    }

    /// The path of the scene that commands act on.
    pub fn current_path(&self) -> &str {
        &self.current
    }

    /// Makes `path` current without reading it until a command needs it.
    pub fn choose_scene(&mut self, path: &str) -> Result<()> {
        self.current = self.document_path(path)?;
        Ok(())
    }

    /// The current document, if it has been opened.
    pub fn document(&self) -> Option<&Document> {
        self.documents.get(&self.current)
    }

    pub fn tabs(&self) -> impl Iterator<Item = &Document> {
        self.tabs.iter().filter_map(|path| self.documents.get(path))
    }

    /// What reads see: the running copy during play, else the current document's scene if it has been opened.
    pub fn shown_scene(&self) -> Option<&Scene> {
        self.game().map(Game::scene).or_else(|| self.document().map(Document::scene))
    }

    /// The history that undo acts on.
    pub fn shown_history(&self) -> Option<&History> {
        self.play.as_ref().map(|play| &play.history).or_else(|| self.document().map(Document::history))
    }

    pub fn game(&self) -> Option<&Game> {
        self.play.as_ref().map(|play| &play.game)
    }

    /// The project's files, listed once and again after they change.
    pub fn files(&mut self) -> Arc<ProjectFiles> {
        self.files.get_or_insert_with(|| Arc::new(ProjectFiles::list(&self.project))).clone()
    }

    /// [`Workspace::shown_scene`], opening it if need be.
    pub(crate) fn scene(&mut self) -> Result<&Scene> {
        if self.play.is_none() {
            self.current_document()?;
        }
        self.shown_scene().ok_or_else(|| refuse("no scene is open"))
    }

    pub(crate) fn current_document(&mut self) -> Result<&mut Document> {
        self.ready_document(&self.current.clone())
    }

    /// The document at `path`, opened if need be, with its prefab instances up to date.
    pub(crate) fn ready_document(&mut self, path: &str) -> Result<&mut Document> {
        self.load(path)?;
        self.supply_prefabs(path, &mut Vec::new());
        self.load(path)
    }

    pub(crate) fn load(&mut self, path: &str) -> Result<&mut Document> {
        if !self.documents.contains_key(path) {
            if path == self.project.settings.main_scene {
                self.main_scene()?;
            }
            let writer = self.is_writer.then_some(self.role);
            let document = Document::open(&self.project, path, writer, &mut self.log)?;
            self.documents.insert(path.to_owned(), document);
        }
        Ok(self.documents.get_mut(path).expect("it was just opened"))
    }

    pub(crate) fn main_scene(&self) -> Result<String> {
        let in_settings = |error| FileError::new(SETTINGS_FILE, format!("main_scene: {error}")).into();
        self.document_path(&self.project.settings.main_scene).map_err(in_settings)
    }

    /// The form that documents are known by of a path that someone typed.
    pub fn document_path(&self, path: &str) -> Result<String> {
        let path = self.project.relative(path)?;
        if !is_scene_or_prefab(&path) {
            return Err(refuse(format!(
                "{path} is neither a scene ({SCENE_SUFFIX}) nor a prefab ({PREFAB_SUFFIX})"
            )));
        }
        Ok(path)
    }

    pub(crate) fn warn(&mut self, code: &str, message: impl ToString) {
        self.log.push(Event::new(Level::Warning, code, message).in_file(&self.current));
    }

    pub(crate) fn log_settings_problems(&mut self) {
        for problem in &self.project.settings_problems {
            let message = format!("{SETTINGS_FILE}: line {}: {}", problem.line, problem.message);
            self.log
                .push(Event::new(Level::Warning, "settings.invalid_value", message).in_file(SETTINGS_FILE));
        }
    }

    /// Brings the current scene's instances up to date, and logs what assets and the game have to say.
    pub fn catch_up(&mut self) {
        self.supply_prefabs(&self.current.clone(), &mut Vec::new());
        for notice in self.assets.take_notices() {
            let (level, code) = if notice.is_error {
                (Level::Error, "assets.broken_model")
            } else {
                (Level::Warning, "assets.incomplete")
            };
            self.log.push(Event::new(level, code, notice.message).in_file(&notice.path));
        }
        self.take_builds();
        self.take_mod_builds();
        self.hear_game();
    }

    fn become_writer(&mut self) -> Result<()> {
        if self.is_writer {
            return Ok(());
        }
        match Lock::acquire(&self.project, self.role, self.lock_wait) {
            Ok(lock) => self.start_writing(Some(lock)),
            Err(LockError::Unavailable(error)) if self.role == Role::Editor => {
                self.log.push(Event::new(Level::Warning, "project.read_only", error));
                self.start_writing(None);
            }
            Err(error) => return Err(refuse(error)),
        }
        Ok(())
    }

    fn start_writing(&mut self, lock: Option<Lock>) {
        // What was read without the lock may be out of date by now.
        self.forget_documents();
        (self._lock, self.is_writer) = (lock, true);
        self.take_back_interrupted_move();
        self.project.write_schema().ok();
        remove_abandoned_local_writes(&self.project);
        for (path, writer) in unsaved_documents(&self.project) {
            if let Err(error) = self.recover(&path, writer) {
                self.log.push(Event::new(Level::Error, "journal.not_recovered", error).in_file(&path));
            }
        }
    }

    /// An editor shows what a dead process left unsaved. A headless run saves what another such run left.
    fn recover(&mut self, path: &str, dead_writer: Role) -> Result<()> {
        if self.role == Role::Headless && dead_writer == Role::Editor {
            return Ok(());
        }
        self.load(path)?;
        let Some(document) = self.documents.get_mut(path).filter(|document| !document.is_saved()) else {
            return Ok(());
        };
        match self.role {
            Role::Editor => self.tabs.push(path.to_owned()),
            Role::Headless => document.save(false, &mut self.log)?,
        }
        Ok(())
    }

    /// Lets a run that only reads save a dead run's edits, without ever waiting for the lock or keeping it.
    fn finish_dead_runs_if_free(&mut self) {
        if (unsaved_documents(&self.project).iter().any(|(_, writer)| *writer == Role::Headless)
            || diorama_files::Batch::was_interrupted(self.project.root()))
            && let Ok(lock) = Lock::acquire(&self.project, self.role, Duration::ZERO)
        {
            self.start_writing(Some(lock));
            self.forget_documents();
            (self._lock, self.is_writer) = (None, false);
        }
    }

    fn forget_documents(&mut self) {
        self.documents.clear();
        self.templates.clear();
    }
}
