//! The mods that extend the editor: loading them in order, and unloading them with all that they added.

mod calls;
mod guest;
pub(crate) mod places;
mod visit;
mod widgets;

use std::{rc::Rc, sync::Arc};

use diorama_commands::{Result, refuse};
use diorama_diagnostics::{Event, Level};
use diorama_mods::{Manifest, Mod, Standing};
use diorama_native::{Build, Offer};
use diorama_scene::suggest;
use diorama_toolchains::Queue;
use serde::Serialize;
pub(crate) use visit::functions;
pub use visit::{Addition, Additions};
pub use widgets::{Widget, WidgetKind};

use self::{
    guest::Guest,
    places::{Native, Places},
    visit::{GLANCE, Visit},
};
use crate::{
    Workspace,
    native::{ADVICE_AFTER_CRASH, CRASHED},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ModState {
    /// It will be loaded once it and its dependencies are compiled, or with no project, once there is one.
    Waiting,
    Loaded,
    Disabled,
    Untrusted,
    /// It is held back after a crash.
    Crashed,
    Failed,
}

pub struct ModEntry {
    pub found: Mod,
    pub state: ModState,
    /// Why it is not loaded.
    pub problem: Option<String>,
    pub additions: Additions,
    build: Option<Build>,
    running: Option<Rc<Running>>,
}

struct Running {
    manifest: Arc<Manifest>,
    guest: Guest,
}

#[derive(Default)]
pub struct Mods {
    entries: Vec<ModEntry>,
    queue: Queue,
    has_looked: bool,
    /// While a mod runs, none is loaded or unloaded.
    is_busy: bool,
    generation: u64,
}

impl ModEntry {
    pub(crate) fn new(found: Mod, places: &Places) -> ModEntry {
        let (state, problem) = match &found.standing {
            Standing::Disabled => (ModState::Disabled, None),
            Standing::Refused(reason) => (ModState::Failed, Some(reason.clone())),
            _ if found.manifest().is_some_and(Manifest::is_native) && !places.trusts(&found.place) => {
                let advice = format!("use --trust, or `diorama mod trust {}`", found.id);
                (
                    ModState::Untrusted,
                    Some(format!("it is native code, which does not run until you trust it: {advice}")),
                )
            }
            Standing::Loadable => (ModState::Waiting, None),
        };
        ModEntry { found, state, problem, additions: Additions::default(), build: None, running: None }
    }

    /// It differs once the mod's files do.
    fn version(&self) -> String {
        format!(
            "{} {:?}",
            self.found.place.display(),
            self.found.read.as_ref().map(|(_, contents)| contents.stamp())
        )
    }

    fn dependencies(&self) -> impl Iterator<Item = &String> {
        self.found.manifest().into_iter().flat_map(|manifest| manifest.dependencies.keys())
    }
}

impl Mods {
    /// In the order of loading, and then those that cannot be loaded.
    pub fn entries(&self) -> &[ModEntry] {
        &self.entries
    }

    /// It changes whenever a mod's panel may, other than by the scene or the selection.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn get(&self, id: &str) -> Option<&ModEntry> {
        self.entries.iter().find(|entry| entry.found.id == id)
    }

    /// The mod that has this command or panel, and its title.
    fn added(&self, id: &str, name: &str, is_panel: bool) -> Result<(Rc<Running>, String)> {
        let ids = self.entries.iter().map(|entry| entry.found.id.as_str());
        let entry =
            self.get(id).ok_or_else(|| refuse(format!("there is no mod {id}{}", suggest(id, ids))))?;
        if entry.state != ModState::Loaded {
            let usual =
                if entry.state == ModState::Disabled { "it is disabled" } else { "it is being compiled" };
            return Err(refuse(format!("{id} is not loaded: {}", entry.problem.as_deref().unwrap_or(usual))));
        }
        let (kind, list) = if is_panel {
            ("panel", &entry.additions.panels)
        } else {
            ("command", &entry.additions.commands)
        };
        let title = list.iter().find(|it| it.name == name).map(|it| it.title.clone());
        let hint = || suggest(name, list.iter().map(|it| it.name.as_str()));
        entry
            .running
            .clone()
            .zip(title)
            .ok_or_else(|| refuse(format!("{id} has no {kind} \"{name}\"{}", hint())))
    }
}

impl Workspace {
    pub fn mods(&self) -> &Mods {
        &self.mods
    }

    /// A headless run loads mods only when it uses one. An editor has them, and waits for no other's build.
    pub(crate) fn need_mods(&mut self, id: &str) -> Result<()> {
        if !self.mods.has_looked {
            self.find_mods()?;
        }
        if self.native.wake.is_none() || self.mods.get(id).is_some_and(|it| it.state == ModState::Waiting) {
            self.await_mods();
        }
        Ok(())
    }

    pub(crate) fn await_mods(&mut self) {
        self.mods.queue.wait();
        self.take_mod_builds();
    }

    /// [`Workspace::find_mods`] where mods are in use, with its failure logged.
    pub(crate) fn follow_mods(&mut self) {
        if (self.mods.has_looked || self.native.wake.is_some())
            && let Err(error) = self.find_mods()
        {
            self.log.push(Event::new(Level::Error, "mod.refused", error));
        }
    }

    /// Reads the folders of mods again. A loaded mod stays if neither it nor a dependency has changed.
    pub(crate) fn find_mods(&mut self) -> Result<()> {
        let places = self.mod_places();
        let mut entries: Vec<_> =
            places.discover()?.into_iter().map(|it| ModEntry::new(it, &places)).collect();
        let mut kept: Vec<&String> = Vec::new();
        for new in entries.iter().filter(|new| new.state == ModState::Waiting) {
            let is_same = |old: &ModEntry| old.state == ModState::Loaded && old.version() == new.version();
            if self.mods.entries.iter().any(is_same) && new.dependencies().all(|id| kept.contains(&id)) {
                kept.push(&new.found.id);
            }
        }
        self.unload_those(|entry| !kept.contains(&&entry.found.id));

        let mut old = std::mem::take(&mut self.mods.entries);
        self.native.wake.iter().for_each(|wake| self.mods.queue.on_finish(wake.clone()));
        for entry in &mut entries {
            let before =
                old.iter().position(|it| it.found.place == entry.found.place).map(|it| old.swap_remove(it));
            match before {
                Some(before) if before.state == ModState::Loaded => *entry = before,
                Some(before) if entry.problem.is_some() && before.problem == entry.problem => {}
                _ => self.prepare(entry, &places),
            }
        }
        (self.mods.entries, self.mods.has_looked) = (entries, true);
        self.load_waiting_mods();
        Ok(())
    }

    /// Logs why a new entry cannot be loaded, or starts its build.
    fn prepare(&mut self, entry: &mut ModEntry, places: &Places) {
        if let Some((manifest, contents)) =
            entry.found.read.as_ref().filter(|_| entry.state == ModState::Waiting)
            && let Some(source) = manifest.editor.as_ref().filter(|_| manifest.is_native())
        {
            match places.native(&entry.found, contents, source) {
                Ok(Native::Prebuilt(build)) => entry.build = Some(build),
                Ok(Native::Source(source)) => {
                    self.mods.queue.request(&entry.version(), source, &self.native.compilers())
                }
                Err(error) => (entry.state, entry.problem) = (ModState::Failed, Some(error.message)),
            }
        }
        if let Some(event) = refusal(entry) {
            self.log.push(event);
        }
    }

    pub(crate) fn take_mod_builds(&mut self) {
        let finished = if self.mods.is_busy { Vec::new() } else { self.mods.queue.take_finished() };
        for (version, outcome) in &finished {
            let is_its = |entry: &ModEntry| entry.state == ModState::Waiting && entry.version() == *version;
            match (self.mods.entries.iter().position(is_its), outcome) {
                (Some(index), Ok(built)) => self.mods.entries[index].build = Some(built.build.clone()),
                (Some(index), Err(messages)) => {
                    let errors = messages.iter().filter(|it| it.is_error).map(ToString::to_string);
                    self.refuse_mod(index, ModState::Failed, errors.collect::<Vec<_>>().join("\n"));
                }
                (None, _) => {}
            }
        }
        if !finished.is_empty() {
            self.load_waiting_mods();
        }
    }

    fn refuse_mod(&mut self, index: usize, state: ModState, problem: String) {
        let entry = &mut self.mods.entries[index];
        (entry.state, entry.problem) = (state, Some(problem));
        if let Some(event) = refusal(entry) {
            self.log.push(event);
        }
    }

    fn load_waiting_mods(&mut self) {
        self.mods.generation += 1;
        for index in 0..self.mods.entries.len() {
            let entry = &self.mods.entries[index];
            let Some((manifest, contents)) =
                entry.found.read.clone().filter(|_| entry.state == ModState::Waiting)
            else {
                continue;
            };
            let needed = entry.dependencies().filter_map(|id| self.mods.get(id));
            let lacking = needed
                .filter(|it| it.state != ModState::Loaded)
                .min_by_key(|it| it.state == ModState::Waiting);
            if let Some(other) = lacking {
                if other.state != ModState::Waiting {
                    self.refuse_mod(
                        index,
                        ModState::Failed,
                        format!("it needs {}, which is not loaded", other.found.id),
                    );
                }
                continue;
            }
            let guest = match (&manifest.editor, entry.build.clone()) {
                (None, _) => {
                    self.mods.entries[index].state = ModState::Loaded;
                    continue;
                }
                (Some(source), _) if !manifest.is_native() => Guest::luau(&contents, source, GLANCE.0),
                (_, None) => continue,
                (_, Some(build)) if self.native.holds_back(&manifest.id, &build) => {
                    self.refuse_mod(index, ModState::Crashed, format!("{CRASHED}: {ADVICE_AFTER_CRASH}"));
                    continue;
                }
                (_, Some(build)) => {
                    self.native.catalog.set(&manifest.id, Offer::Built(build));
                    self.native
                        .catalog
                        .load(&manifest.id)
                        .and_then(|it| Guest::native(it.ok_or("it has no build")?))
                }
            };
            if let Err(cause) = guest.and_then(|guest| self.start_mod(index, Running { manifest, guest })) {
                self.refuse_mod(index, ModState::Failed, cause);
            }
        }
    }

    fn start_mod(&mut self, index: usize, running: Running) -> std::result::Result<(), String> {
        let mut visit = Visit::new(self, &running);
        visit.additions = Some(Additions::default());
        let outcome = running.guest.has("start").then(|| visit.call("start", Vec::new())).transpose();
        visit.log_printed();
        let additions = outcome.map(|_| visit.additions.unwrap_or_default())?;
        let entry = &mut self.mods.entries[index];
        (entry.state, entry.additions, entry.running) = (ModState::Loaded, additions, Some(Rc::new(running)));
        Ok(())
    }

    /// Stops every mod, last first, as when the project is closed.
    pub fn unload_mods(&mut self) {
        self.unload_those(|_| true);
    }

    fn unload_those(&mut self, is_leaving: impl Fn(&ModEntry) -> bool) {
        for index in (0..self.mods.entries.len()).rev() {
            let entry = &mut self.mods.entries[index];
            if entry.state != ModState::Loaded || !is_leaving(entry) {
                continue;
            }
            (entry.state, entry.additions) = (ModState::Waiting, Additions::default());
            if let Some(running) = entry.running.take().filter(|running| running.guest.has("stop")) {
                let mut visit = Visit::new(self, &running);
                let outcome = visit.call("stop", Vec::new());
                visit.log_printed();
                if let Err(cause) = outcome {
                    self.log.push(Event::new(
                        Level::Error,
                        "mod.error",
                        format!("{}: {cause}", running.manifest.id),
                    ));
                }
            }
        }
    }
}

fn refusal(entry: &ModEntry) -> Option<Event> {
    let level = if entry.state == ModState::Untrusted { Level::Warning } else { Level::Error };
    let message = format!("The mod {} is not loaded: {}", entry.found.id, entry.problem.as_ref()?);
    Some(Event::new(level, "mod.refused", message))
}
