//! The project's scripts in Rust, C++ and Java: whether they may run, their builds, and what a game is given of them.

mod exporting;
pub(crate) mod trust;

use std::{
    cell::OnceCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use diorama_assets::paths;
use diorama_components::Scripts;
use diorama_diagnostics::{Event, Level, Log};
use diorama_native::{Build, Catalog, Crash, Language, Offer};
use diorama_project::{Project, read_text};
use diorama_toolchains::{Choices, Compilers, Message, Outcome, Queue, Sdk, Source, declares_script};
use serde::Serialize;

pub(crate) use self::exporting::ExportCompiler;
use crate::{SettingsFile, Toolchains, Workspace, user_folder};

pub(crate) const UNTRUSTED: &str = "native code is not compiled or run until you trust this project: use --trust, or `diorama project trust`";
pub(crate) const CRASHED: &str = "it was running when Diorama last ended abruptly, so it is held back";
pub(crate) const ADVICE_AFTER_CRASH: &str = "change it, or run it anyway with `diorama script retry`";

pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ScriptState {
    Untrusted,
    Building,
    Ready,
    /// Its last good build, if it has one, still runs.
    Failed,
    /// It is held back after a crash.
    Crashed,
}

#[derive(Default)]
struct Script {
    last_good: Option<Build>,
    /// Of its latest build.
    errors: Vec<Message>,
    inputs: Vec<String>,
    compile_time: Option<Duration>,
}

pub struct Native {
    pub(crate) user_folder: PathBuf,
    /// As `--trust` asks.
    pub(crate) trusts_everything: bool,
    /// The project, until it is closed.
    pub(crate) is_trusted_once: bool,
    /// As the user's list said when it was last read.
    is_listed: bool,
    compilers: OnceCell<Arc<Compilers>>,
    pub(crate) catalog: Arc<Catalog>,
    queue: Queue,
    scripts: BTreeMap<String, Script>,
    pub(crate) crashes: Vec<Crash>,
    pub(crate) wake: Option<Wake>,
}

pub(crate) fn builds_folder(project: &Project) -> PathBuf {
    project.local_folder().join("native")
}

fn source_of(project: &Project, path: &str) -> Source {
    Source { root: project.root().to_owned(), path: path.to_owned(), builds: builds_folder(project) }
}

/// For what all of a user's projects share.
pub(crate) fn cache_folder(user: &Path) -> PathBuf {
    let usual = directories::ProjectDirs::from("", "", "diorama").filter(|_| user == user_folder());
    usual.map_or_else(|| user.join("cache"), |folders| folders.cache_dir().to_owned())
}

/// As the settings in the user's folder choose them.
pub(crate) fn compilers_of(user: &Path) -> Compilers {
    let settings = SettingsFile::of_user(user).read().map(|file| file.value().toolchains.clone());
    let sdk = Sdk::new(&diorama_game::compiled_functions(), &crate::mods::functions());
    Compilers::new(choices(&settings.unwrap_or_default()), sdk, cache_folder(user))
}

fn choices(settings: &Toolchains) -> Choices {
    Choices { rustc: settings.rustc.clone(), cxx: settings.cxx.clone(), jdk: settings.jdk.clone() }
}

/// Logs a build's messages, and how long it took.
fn log_build(log: &mut Log, name: &str, outcome: &Outcome) {
    for message in outcome.as_ref().map_or_else(|all| all, |built| &built.warnings) {
        let (level, code) = match message.is_error {
            true => (Level::Error, "script.compile_error"),
            false => (Level::Warning, "script.compile_warning"),
        };
        log.push(Event::new(level, code, message).in_file(&message.file));
    }
    if outcome.as_ref().is_ok_and(|built| built.compile_time.is_some()) {
        log.push(Event::new(Level::Info, "script.compiled", format!("Compiled {name}")));
    }
}

impl Native {
    /// It compiles and loads nothing.
    pub(crate) fn open(project: &Project, log: &mut Log) -> Native {
        let crashes = diorama_native::crashes(&builds_folder(project));
        for Crash { name, .. } in &crashes {
            let message = format!("{name}: {CRASHED}: {ADVICE_AFTER_CRASH}");
            log.push(Event::new(Level::Error, "script.crashed", message).in_file(name));
        }
        Native {
            user_folder: user_folder(),
            trusts_everything: false,
            is_trusted_once: false,
            is_listed: false,
            compilers: OnceCell::new(),
            catalog: Arc::new(Catalog::noting_crashes_in(builds_folder(project))),
            queue: Queue::default(),
            scripts: BTreeMap::new(),
            crashes,
            wake: None,
        }
    }

    pub fn is_trusted(&self) -> bool {
        self.trusts_everything || self.is_trusted_once || self.is_listed
    }

    pub fn compilers(&self) -> Arc<Compilers> {
        self.compilers.get_or_init(|| Arc::new(compilers_of(&self.user_folder))).clone()
    }

    /// They will be looked for again.
    pub(crate) fn forget_compilers(&mut self) {
        self.compilers.take();
    }

    /// How many scripts wait for the compiler.
    pub fn pending(&self) -> usize {
        self.queue.pending().len()
    }

    /// Each script in order, with its state.
    pub fn scripts(&self) -> Vec<(&str, ScriptState)> {
        let pending = self.queue.pending();
        let state = |path: &String, script: &Script| match () {
            _ if !self.is_trusted() => ScriptState::Untrusted,
            _ if self.crashes.iter().any(|crash| crash.name == *path) => ScriptState::Crashed,
            _ if pending.contains(path) => ScriptState::Building,
            _ if !script.errors.is_empty() => ScriptState::Failed,
            _ if script.last_good.is_some() => ScriptState::Ready,
            _ => ScriptState::Building,
        };
        self.scripts.iter().map(|(path, it)| (path.as_str(), state(path, it))).collect()
    }

    /// How long the compiler took when it last built this script.
    pub fn compile_time(&self, path: &str) -> Option<Duration> {
        self.scripts.get(path)?.compile_time
    }

    /// Why a script cannot run as it is now written.
    pub fn problem(&self, path: &str, state: ScriptState) -> Option<String> {
        match state {
            ScriptState::Untrusted => Some(format!("{path}: {UNTRUSTED}")),
            ScriptState::Crashed => Some(format!("{path}: {CRASHED}: {ADVICE_AFTER_CRASH}")),
            _ => self.scripts.get(path)?.errors.first().map(Message::to_string),
        }
    }

    /// Whether a change to this file may change a build.
    pub(crate) fn is_input(&self, path: &str) -> bool {
        diorama_toolchains::is_source(path)
            || self.scripts.values().any(|it| it.inputs.iter().any(|it| it == path))
    }

    /// Whether this build is the one that crashed. Any other is the author's answer to that, and ends the matter.
    pub(crate) fn holds_back(&mut self, name: &str, build: &Build) -> bool {
        let answered = self.crashes.extract_if(.., |crash| crash.name == name && crash.build != build.name());
        answered.for_each(|crash| crash.forget());
        self.crashes.iter().any(|crash| crash.name == name)
    }

    /// Tells the catalog what each script has now, and says whether any has changed.
    fn publish(&mut self) -> bool {
        let mut has_changed = false;
        for path in self.scripts.keys().cloned().collect::<Vec<_>>() {
            let script = &self.scripts[&path];
            let offer = match (script.last_good.clone(), script.errors.first().map(Message::to_string)) {
                _ if !self.is_trusted() => Offer::Refused(UNTRUSTED.into()),
                (Some(build), _) if self.holds_back(&path, &build) => {
                    Offer::Refused(format!("{CRASHED}: {ADVICE_AFTER_CRASH}"))
                }
                (Some(build), _) => Offer::Built(build),
                (None, Some(error)) => Offer::Refused(error),
                (None, None) => Offer::Waiting,
            };
            has_changed |= self.catalog.set(&path, offer);
        }
        has_changed
    }
}

impl Workspace {
    pub fn native(&self) -> &Native {
        &self.native
    }

    /// Lets this process compile and load native scripts and mods, and remembers nothing of it.
    pub fn trust_this_run(&mut self) {
        self.native.trusts_everything = true;
    }

    /// For an editor: starts building, and loads the mods. `wake` is called from another thread when [`Workspace::catch_up`] has news.
    pub fn start_building(&mut self, user_folder: &Path, wake: impl Fn() + Send + Sync + 'static) {
        let wake: Wake = Arc::new(wake);
        self.native.queue.on_finish(wake.clone());
        (self.native.user_folder, self.native.wake) = (user_folder.to_owned(), Some(wake));
        self.request_builds();
        self.follow_mods();
    }

    /// Builds again if the user's choice of compilers has changed.
    pub fn follow_toolchains(&mut self, settings: &Toolchains) {
        if self.native.compilers.get().is_some_and(|compilers| compilers.choices != choices(settings)) {
            self.native.forget_compilers();
            self.request_builds();
            self.follow_mods();
        }
    }

    pub(crate) fn read_trust(&mut self) {
        self.native.is_listed = trust::is_trusted(&self.native.user_folder, self.project.root());
    }

    /// Those that declare a script, and those that an open scene takes for one.
    fn find_native_scripts(&mut self) {
        let (files, root) = (self.files(), self.project.root());
        let is_attached = |path: &str| {
            let scenes = self.documents.values().map(|it| it.scene()).chain(self.game().map(|it| it.scene()));
            let mut all =
                scenes.flat_map(|scene| scene.iter::<Scripts>()).flat_map(|(_, it)| it.attached.values());
            all.any(|attached| attached.source.as_str() == path)
        };
        let is_new_script = |path: &&str| {
            Language::of(path).filter(|_| !self.native.scripts.contains_key(*path)).is_some_and(|language| {
                let declares =
                    || read_text(&root.join(path)).is_ok_and(|text| declares_script(language, &text));
                // A mod is built on its own.
                !paths::is_within(path, diorama_mods::FOLDER) && declares() || is_attached(path)
            })
        };
        let new: Vec<&str> = files.paths().filter(is_new_script).collect();
        self.native.scripts.extend(new.into_iter().map(|path| (path.to_owned(), Script::default())));
        for (path, _) in self.native.scripts.extract_if(.., |path, _| !root.join(path).is_file()) {
            self.native.catalog.set(&path, Offer::Refused("it is missing".into()));
            self.script_fields.forget();
        }
        if !self.native.scripts.is_empty() {
            self.read_trust();
        }
    }

    /// Has every script checked against the cache in the background, and compiled if it is not there.
    pub(crate) fn request_builds(&mut self) {
        self.find_native_scripts();
        self.rebuild_known_scripts();
        if self.native.publish() {
            self.reload_scripts();
        }
    }

    /// [`Workspace::request_builds`], without looking for new scripts or lost ones.
    pub(crate) fn rebuild_known_scripts(&self) {
        let (native, root) = (&self.native, self.project.root());
        for path in native.scripts.keys().filter(|path| native.is_trusted() && root.join(path).is_file()) {
            native.queue.request(path, source_of(&self.project, path), &native.compilers());
        }
    }

    /// Waits for the builds that have been requested.
    pub(crate) fn await_builds(&mut self) {
        self.native.queue.wait();
        self.take_builds();
    }

    /// Follows a change to which files are scripts. A headless run builds only when it plays.
    pub(crate) fn note_new_scripts(&mut self) {
        if self.native.wake.is_some() || self.play.is_some() {
            self.request_builds();
        }
    }

    /// Logs the builds that have ended, and reloads a running game that uses one of them.
    pub(crate) fn take_builds(&mut self) {
        let finished = self.native.queue.take_finished();
        for (path, outcome) in &finished {
            let Some(script) = self.native.scripts.get_mut(path) else { continue };
            if outcome.as_ref().err() != Some(&script.errors) {
                log_build(&mut self.log, path, outcome);
            }
            match outcome.clone() {
                Ok(built) => {
                    let compile_time = built.compile_time.or(script.compile_time);
                    *script = Script {
                        last_good: Some(built.build),
                        errors: Vec::new(),
                        inputs: built.inputs,
                        compile_time,
                    };
                }
                Err(messages) => script.errors = messages,
            }
        }
        if !finished.is_empty() && self.native.publish() {
            self.reload_scripts();
        }
    }

    /// Lets what crashed run again: one script or mod, or all. Says whether anything was held back.
    pub(crate) fn forgive_crashes(&mut self, name: Option<&str>) -> bool {
        let forgiven = self.native.crashes.extract_if(.., |crash| name.is_none_or(|name| crash.name == name));
        let count = forgiven.inspect(Crash::forget).count();
        self.note_new_scripts();
        self.follow_mods();
        count > 0
    }

    /// This loads the script. The error names the file.
    pub(crate) fn compiled_fields(&self, path: &str) -> Result<diorama_game::Declared, String> {
        let module =
            self.native.catalog.load(path).and_then(|it| it.ok_or_else(|| "it is being compiled".into()));
        module.and_then(|module| diorama_script::compiled_fields(&module)).map_err(|cause| {
            if cause.starts_with(&format!("{path}:")) { cause } else { format!("{path}: {cause}") }
        })
    }
}
