//! An open project in the editor. Each frame it catches up, lets the panels draw, and carries out their requests.

mod background;
mod comparison;
mod context;
mod files;
mod flat_view;
mod level;
mod live;
mod memory;
mod mods;
mod motion;
mod playing;
mod requests;
mod selection;
mod view_state;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

pub use comparison::Comparison;
pub use context::{Context, Status};
use diorama_commands::Result;
use diorama_diagnostics::{
    Event, Level,
    profile::{self, scope},
};
use diorama_scene::Scene;
use diorama_workspace::{Call, Role, SettingsFile, Workspace, commands::scene, problems::ProjectFiles};
use egui::Ui;
pub use files::FileQuestion;
pub use level::LevelJob;
pub use live::table as live_commands;
pub use mods::{ModRequest, Moment};
pub use motion::{LONGEST_FRAME, Playhead};
pub use playing::{GameView, key_name};
pub use requests::{Request, Then};
pub use view_state::{Errand, Scope, Tool, ToolSettings, ViewState};

use self::{background::Background, memory::Memory};
use crate::{
    actions, chrome,
    dialogs::{self, Dialog},
    panels::Dock,
    panics,
    pictures::Pictures,
    preferences::Preferences,
    state_machine::{ApplicationStateMachine, Signal},
};

/// How many the profiler shows.
pub const KEPT_FRAMES: usize = 180;
/// Long enough for a command in a terminal to finish with the project.
const LOCK_WAIT: Duration = Duration::from_secs(2);

pub struct Session {
    /// First, so that it stops listening before the project is unlocked.
    live: live::Live,
    workspace: Workspace,
    /// What panels see while no scene can be opened.
    no_scene: Scene,
    files: Arc<ProjectFiles>,
    listing: Arc<diorama_files::Listing>,
    view: ViewState,
    status: Status,
    pictures: Pictures,
    dock: Dock,
    dialog: Option<Box<dyn Dialog>>,
    notices: chrome::Notices,
    comparison: Option<Comparison>,
    background: Background,
    memory: Memory,
    requests: Vec<Request>,
    signals: Vec<Signal>,
    runtime: Option<PathBuf>,
    has_tried_repair: bool,
    playing: playing::Playing,
    preview: motion::Preview,
    last_frame: Instant,
    egui: egui::Context,
}

impl Session {
    pub fn open(
        egui: &egui::Context,
        graphics: &egui_wgpu::RenderState,
        project: &Path,
        scene: Option<String>,
        runtime: Option<PathBuf>,
    ) -> Result<Session> {
        let mut workspace = Workspace::open(project, Role::Editor, LOCK_WAIT)?;
        let live = live::Live::start(egui, &mut workspace);
        let (for_disk, for_assets) = (egui.clone(), egui.clone());
        workspace.watch(move || for_disk.request_repaint());
        workspace.assets().on_arrival(move || for_assets.request_repaint());
        panics::log_to(Some(workspace.project().log_file()));

        let mut memory = Memory::read(workspace.project());
        let files = workspace.files();
        let mut tabs: Vec<String> = memory.tabs.iter().chain(&memory.current).cloned().collect();
        tabs.retain(|tab| files.paths().any(|path| path == tab));
        tabs.extend(scene);
        if tabs.is_empty() {
            tabs.push(workspace.current_path().to_owned());
        }
        let mut status = Status { offers_git: !memory.was_git_offered, ..Status::default() };
        for path in tabs {
            if let Err(error) = workspace.run(Call::new(scene::Open { path: path.clone() })) {
                status.unopened = Some(error.to_string());
                workspace.log_mut().push(Event::new(Level::Error, "scene.unreadable", error).in_file(&path));
            }
        }
        status.offers_git &= diorama_workspace::commands::git::needs_setup(workspace.project());

        let mut session = Session {
            live,
            no_scene: Scene::new(diorama_components::registry()),
            files,
            listing: workspace.listing(),
            view: ViewState::new(memory.tools.clone(), std::mem::take(&mut memory.scenes)),
            status,
            pictures: Pictures::new(graphics),
            dock: Dock::new(memory.layout.take()),
            dialog: None,
            notices: chrome::Notices::default(),
            comparison: None,
            background: Background::default(),
            memory,
            requests: Vec::new(),
            signals: Vec::new(),
            runtime,
            playing: playing::Playing::default(),
            preview: motion::Preview::default(),
            has_tried_repair: false,
            last_frame: Instant::now(),
            egui: egui.clone(),
            workspace,
        };
        if let Some(folder) = session.memory.asset_folder.clone() {
            session.view.asset_folder = folder;
        }
        session.read_project_settings();
        Ok(session)
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn warn(&mut self, code: &str, message: String) {
        self.workspace.log_mut().push(Event::new(Level::Warning, code, message));
    }

    pub fn view(&self) -> &ViewState {
        &self.view
    }

    pub fn title(&self) -> String {
        let mark = if self.workspace.tabs().all(|tab| tab.is_saved()) { "" } else { "• " };
        let scene = diorama_project::display_name(self.workspace.current_path());
        format!("{mark}{scene} – {} – Diorama", self.workspace.project().settings.name)
    }

    /// Asks about unsaved edits first, if there are any.
    pub fn ask_to_leave(&mut self, signal: Signal) {
        self.requests.push(Request::Signal(signal));
    }

    pub fn close(mut self) {
        self.capture_mouse(false);
        self.remember();
        self.workspace.unload_mods();
        self.pictures.save_cover(self.workspace.project());
        panics::log_to(None);
    }

    /// Gives what the editor as a whole should do next.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        preferences: &mut Preferences,
        state: ApplicationStateMachine,
    ) -> Vec<Signal> {
        if self.dock.open_panels().contains(&"profiler") {
            let ((), spans) = profile::record(|| {
                scope("Frame, on the processor", || self.run_frame(ui, preferences, state))
            });
            self.status.frames.drain(..self.status.frames.len().saturating_sub(KEPT_FRAMES - 1));
            self.status.frames.push(spans);
        } else {
            self.run_frame(ui, preferences, state);
        }
        std::mem::take(&mut self.signals)
    }

    fn run_frame(&mut self, ui: &mut Ui, preferences: &mut Preferences, state: ApplicationStateMachine) {
        self.catch_up(preferences, state);
        // A command from outside may have started or stopped the game.
        let is_running = self.workspace.game().is_some();
        if is_running != state.is_running_game() {
            self.signals.push(if is_running { Signal::Debug } else { Signal::Stop });
        }
        let was_busy = ui.text_edit_focused() || self.dialog.is_some();
        let mut cx = Context {
            egui: &self.egui,
            workspace: &self.workspace,
            scene: self.preview.being_recorded().or(self.workspace.shown_scene()).unwrap_or(&self.no_scene),
            files: &self.files,
            listing: &self.listing,
            preferences,
            state,
            status: &self.status,
            comparison: self.comparison.as_ref(),
            open_panels: &self.dock.open_panels(),
            view: &mut self.view,
            pictures: &mut self.pictures,
            requests: &mut self.requests,
        };
        chrome::menu_bar(ui, &mut cx);
        chrome::status_bar(ui, &mut cx);
        chrome::banners(ui, &mut cx);
        self.dock.show(ui, &mut cx);
        self.notices.show(ui);
        chrome::dragged(ui, &cx);
        dialogs::show(ui, &mut cx, &mut self.dialog);
        if !was_busy && !ui.text_edit_focused() {
            actions::run_shortcuts(&mut cx);
        }
        let dropped: Vec<_> =
            ui.input(|input| input.raw.dropped_files.iter().filter_map(|file| file.path.clone()).collect());
        if !dropped.is_empty() {
            cx.request(Request::Import(dropped));
        }

        self.status.has_been_shown = true;
        scope("Commands", || self.carry_out_requests(preferences));
        scope("Previews", || self.pictures.finish_frame(&self.egui, &mut self.workspace));
        if self.memory.is_due() {
            self.remember();
        }
    }

    fn catch_up(&mut self, preferences: &mut Preferences, state: ApplicationStateMachine) {
        self.follow_extensions(preferences);
        if let Some(wait) = scope("Files", || self.workspace.poll_disk()) {
            self.egui.request_repaint_after(wait);
        }
        scope("Commands", || self.finish_background_work());
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        scope("Game", || self.run_game(state, elapsed));
        self.workspace.catch_up();

        self.follow_moves();
        self.follow_files();
        self.comparison.take_if(|comparison| comparison.path != self.workspace.current_path());
        if let (Some(comparison), Some(document)) = (&mut self.comparison, self.workspace.document()) {
            comparison.follow(&self.egui, document.scene());
        }
        if std::mem::take(&mut self.status.is_last_action_stale) {
            self.status.last_action = self.latest_step();
        }
        self.follow_scene();
        scope("Updating the renderer", || {
            self.sync_pictures(state, preferences.settings.viewport.quality, elapsed)
        });

        preferences.take_problems().into_iter().for_each(|event| self.workspace.log_mut().push(event));
        for event in self.workspace.log_mut().take_unseen() {
            if event.code == "assets.broken_model" {
                self.repair_once();
            }
            self.notices.add(event.level, event.message);
        }
    }

    fn follow_moves(&mut self) {
        self.workspace.take_moves().iter().for_each(|moves| self.view.follow_moves(moves));
    }

    fn follow_scene(&mut self) {
        self.follow_moves();
        let scene = self.workspace.shown_scene().unwrap_or(&self.no_scene);
        self.view.follow(self.workspace.current_path(), scene);
    }

    fn read_project_settings(&mut self) {
        self.status.project_text =
            SettingsFile::of_project(self.workspace.project()).text().unwrap_or_default();
    }

    fn remember(&mut self) {
        let memory = &mut self.memory;
        memory.tabs = self.workspace.tabs().map(|tab| tab.path().to_owned()).collect();
        memory.current = self.workspace.document().map(|document| document.path().to_owned());
        (memory.tools, memory.scenes) = (self.view.tools.clone(), self.view.all_scenes());
        memory.asset_folder = Some(self.view.asset_folder.clone());
        memory.layout = Some(self.dock.to_json());
        memory.write(self.workspace.project());
    }
}
