//! Noticing what other programs do to the project: by a watcher in the editor, by a glance in a headless run.

use std::{
    collections::BTreeSet,
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

use diorama_diagnostics::{Event, Level};
use diorama_project::{Project, SETTINGS_FILE};
use diorama_scene::bulk;
use notify::{RecursiveMode, Watcher as _};

use crate::{Document, Role, Workspace};

/// Changes are taken in once the disk has been still this long, so that a checkout is seen once and whole.
const QUIET: Duration = Duration::from_millis(150);
/// A headless run looks at its current scene before each request, and at the other open documents no more than
/// once in this time for each.
const GLANCE_INTERVAL: Duration = Duration::from_micros(100);

pub(crate) struct Watcher {
    _watcher: notify::RecommendedWatcher,
    events: Receiver<String>,
    changed: BTreeSet<String>,
    last_event: Instant,
}

impl Workspace {
    /// Starts watching the project. `wake` is called from another thread when [`Workspace::poll_disk`] has work.
    pub fn watch(&mut self, wake: impl Fn() + Send + 'static) {
        let (sender, events) = channel();
        let root = self.project.root().to_owned();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
            let lost_track = event.need_rescan().then(String::new);
            let paths = event
                .paths
                .iter()
                .filter_map(|path| Some(path.strip_prefix(&root).ok()?.to_str()?.replace('\\', "/")));
            for path in paths.chain(lost_track).filter(|path| !path.starts_with('.') && !path.contains("/."))
            {
                if sender.send(path).is_ok() {
                    wake();
                }
            }
        });
        match watcher.and_then(|mut watcher| {
            watcher.watch(self.project.root(), RecursiveMode::Recursive).map(|()| watcher)
        }) {
            Ok(_watcher) => {
                self.watcher =
                    Some(Watcher { _watcher, events, changed: BTreeSet::new(), last_event: Instant::now() });
            }
            Err(error) => {
                let message = format!(
                    "Cannot watch the project, so changes on disk are merged only on saving: {error}"
                );
                self.log.push(Event::new(Level::Warning, "project.unwatched", message));
            }
        }
    }

    /// Takes in what the watcher has seen. Gives the time after which to call it again, if changes still wait.
    pub fn poll_disk(&mut self) -> Option<Duration> {
        let watcher = self.watcher.as_mut()?;
        let mut has_new_source = false;
        for path in watcher.events.try_iter() {
            has_new_source |= self.native.is_input(&path);
            watcher.changed.insert(path);
            watcher.last_event = Instant::now();
        }
        // A compiler takes long enough without waiting for quiet, and starts again if its files change.
        if has_new_source {
            self.rebuild_known_scripts();
        }
        let watcher = self.watcher.as_mut()?;
        watcher.changed.first()?;
        if watcher.last_event.elapsed() < QUIET || self.open_step.is_some() {
            return Some(QUIET);
        }

        let changed = std::mem::take(&mut watcher.changed);
        let before = self.files();
        self.files = None;
        let after = self.files();
        // An event may name only a folder, or nothing at all if the system dropped some.
        let is_touched = |file: &str| {
            changed.contains(file)
                || changed.contains("")
                || diorama_assets::paths::folders_above(file).any(|folder| changed.contains(folder))
        };
        let touched: BTreeSet<&str> =
            before.paths().chain(after.paths()).filter(|file| is_touched(file)).collect();
        let owners: BTreeSet<String> = touched.iter().filter_map(|path| bulk::owner_of(path)).collect();
        let touched = touched.into_iter().filter(|path| bulk::owner_of(path).is_none());
        let touched: BTreeSet<&str> = touched.chain(owners.iter().map(String::as_str)).collect();
        for &path in &touched {
            match path {
                SETTINGS_FILE => self.reload_settings(),
                _ if diorama_project::is_scene_or_prefab(path) => self.sync_document(path),
                _ => {}
            }
        }
        if touched.iter().any(|path| !diorama_project::is_scene_or_prefab(path)) {
            self.assets.forget_where(|file| touched.contains(file));
        }
        let has_stale_page = self.game().is_some_and(|game| game.has_stale_page());
        if has_stale_page || touched.iter().any(|path| path.ends_with(diorama_project::SCRIPT_SUFFIX)) {
            self.reload_scripts();
        }
        if touched.iter().any(|path| self.native.is_input(path)) {
            self.request_builds();
        }
        if changed
            .iter()
            .any(|path| path.is_empty() || diorama_assets::paths::is_within(path, diorama_mods::FOLDER))
        {
            self.follow_mods();
        }
        self.repair_outside_moves(&before, &after);
        self.catch_up();
        None
    }

    pub(crate) fn glance_at_disk(&mut self) {
        if self.role != Role::Headless || self.open_step.is_some() {
            return;
        }
        if self.document().is_some_and(Document::is_stale) {
            self.refresh(&self.current.clone());
        }
        if self.disk_checked.elapsed() < GLANCE_INTERVAL * self.documents.len() as u32 {
            return;
        }
        let stale = self.documents.values().filter(|it| it.path() != self.current && it.is_stale());
        stale.map(|it| it.path().to_owned()).collect::<Vec<_>>().iter().for_each(|path| self.refresh(path));
        let root = self.project.root();
        if self.templates.iter().any(|(path, source)| source.is_err() && root.join(path).exists()) {
            self.templates.clear();
        }
        self.disk_checked = Instant::now();
    }

    /// A reader has no edits of its own, and opens the document anew to get those that a writer has journaled.
    fn refresh(&mut self, path: &str) {
        if !self.is_writer {
            self.documents.remove(path);
        }
        self.sync_document(path);
    }

    /// Takes in a change to a scene's or prefab's file, whether or not it is open.
    pub(crate) fn sync_document(&mut self, path: &str) {
        self.templates.clear();
        if let Some(Err(error)) = self.documents.get_mut(path).map(|document| document.sync(&mut self.log)) {
            self.log.push(Event::new(Level::Error, "scene.unreadable", error).in_file(path));
        }
    }

    /// A broken file leaves the settings as they were.
    pub(crate) fn reload_settings(&mut self) {
        match Project::open(self.project.root()) {
            Ok(project) => {
                self.assets.set_pixels_per_unit(project.settings.pixels_per_unit);
                self.project = project;
                self.log_settings_problems();
            }
            Err(error) => {
                self.log.push(Event::new(Level::Error, "settings.unreadable", error).in_file(SETTINGS_FILE))
            }
        }
    }
}
