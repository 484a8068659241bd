//! The editor as a whole: the start menu, or one open project.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use diorama_render::Faults;
use diorama_workspace::Workspace;
use egui::{Ui, ViewportCommand};
use egui_wgpu::RenderState;

use crate::{
    design::theme,
    key_queue::KeyQueue,
    preferences::Preferences,
    session::Session,
    start_menu::{StartMenu, recents},
    state_machine::{ApplicationStateMachine, Signal},
};

/// What the editor starts with.
pub struct Launch {
    /// Where the user's settings and recent projects are kept.
    pub user_folder: PathBuf,
    pub project: Option<PathBuf>,
    /// A scene of that project.
    pub scene: Option<String>,
    /// What exports copy, in place of the runtime beside this program.
    pub runtime: Option<PathBuf>,
}

pub struct Editor {
    state: ApplicationStateMachine,
    graphics: RenderState,
    preferences: Preferences,
    runtime: Option<PathBuf>,
    start_menu: StartMenu,
    session: Option<Session>,
    title: String,
    keys: KeyQueue,
    faults: Faults,
    /// The project that is open, for whoever outlives the editor.
    open_project: Arc<Mutex<Option<PathBuf>>>,
}

impl Editor {
    pub fn new(egui: &egui::Context, graphics: RenderState, launch: Launch) -> Editor {
        theme::install_fonts(egui);
        let faults = Faults::default();
        faults.watch(&graphics.device);
        let mut editor = Editor {
            state: ApplicationStateMachine::MainMenu,
            graphics,
            preferences: Preferences::load(&launch.user_folder, egui),
            runtime: launch.runtime,
            start_menu: StartMenu::new(&launch.user_folder),
            session: None,
            title: String::new(),
            keys: KeyQueue::default(),
            faults,
            open_project: Arc::default(),
        };
        if let Some(project) = launch.project {
            editor.open(egui, &project, launch.scene);
        }
        editor
    }

    /// Whether the graphics device is lost, and the project to open again if so.
    pub(crate) fn aftermath(&self) -> (Faults, Arc<Mutex<Option<PathBuf>>>) {
        (self.faults.clone(), self.open_project.clone())
    }

    /// Lets the project that it started with run native code, as `--trust` asks.
    pub(crate) fn trust_this_run(&mut self) {
        self.session.iter_mut().for_each(Session::trust_this_run);
    }

    pub fn state(&self) -> ApplicationStateMachine {
        self.state
    }

    /// The open project.
    pub fn workspace(&self) -> Option<&Workspace> {
        self.session.as_ref().map(Session::workspace)
    }

    /// The selected objects, the latest last.
    pub fn selection(&self) -> &[diorama_scene::Handle] {
        self.session.as_ref().map_or(&[], |session| session.view().selection.handles())
    }

    /// Where a point of the world shows in the window.
    pub fn on_screen(&self, world: glam::Vec3) -> Option<egui::Pos2> {
        let view = self.session.as_ref()?.view();
        view.lens().project(world).map(|point| view.pane_rect.min + egui::vec2(point.x, point.y))
    }

    /// Whether a running game has the mouse.
    pub fn has_captured_mouse(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.view().game.has_mouse)
    }

    /// Answers the requests that are waiting at the socket.
    pub fn serve(&mut self) {
        self.session.iter_mut().for_each(Session::serve);
    }

    /// Draws one frame, and carries out what the user did in it.
    pub fn show(&mut self, ui: &mut Ui) {
        if self.faults.clone().unless_lost(|| self.show_frame(ui)).is_none() {
            // Every edit is in the journal, as after a crash.
            if let Some(mut session) = self.session.take() {
                session.warn(
                    "render.device_lost",
                    "The graphics device was lost, and the editor had to start again.".into(),
                );
            }
            self.state = ApplicationStateMachine::Exiting;
            return ui.send_viewport_cmd(ViewportCommand::Close);
        }
        if let Some((session, error)) = self.session.as_mut().zip(self.faults.take_error()) {
            let message =
                format!("The graphics device failed: {error}. Lower the quality, or update its driver.");
            session.warn("render.device_error", message);
        }
        let root = self.workspace().map(|workspace| workspace.project().root().to_owned());
        self.open_project.lock().into_iter().for_each(|mut project| project.clone_from(&root));
    }

    fn show_frame(&mut self, ui: &mut Ui) {
        self.preferences.follow_file(ui);
        let is_closing = ui.input(|input| input.viewport().close_requested());
        if let Some(session) = &mut self.session {
            if is_closing {
                session.ask_to_leave(Signal::Quit);
            }
            for signal in session.show(ui, &mut self.preferences, self.state) {
                self.follow(ui, signal);
            }
            if is_closing && self.session.is_some() {
                ui.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        } else if let Some(project) = self.start_menu.show(ui) {
            self.open(ui, &project, None);
        }

        let title = self.session.as_ref().map_or_else(|| "Diorama".to_owned(), Session::title);
        if title != self.title {
            ui.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn open(&mut self, egui: &egui::Context, project: &Path, scene: Option<String>) {
        match Session::open(egui, &self.graphics, project, scene, self.runtime.clone()) {
            Ok(session) => {
                recents::note_opened(&self.preferences.folder, session.workspace().project().root());
                self.session = Some(session);
                self.follow(egui, Signal::ProjectOpened);
            }
            Err(error) => self.start_menu.report(error),
        }
    }

    fn follow(&mut self, egui: &egui::Context, signal: Signal) {
        self.state = self.state.next(signal);
        match self.state {
            ApplicationStateMachine::MainMenu => {
                self.session.take().into_iter().for_each(Session::close);
                self.start_menu = StartMenu::new(&self.preferences.folder);
            }
            ApplicationStateMachine::Exiting => {
                self.session.take().into_iter().for_each(Session::close);
                egui.send_viewport_cmd(ViewportCommand::Close);
            }
            _ => {}
        }
        egui.request_repaint();
    }
}

impl eframe::App for Editor {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.serve();
    }

    fn raw_input_hook(&mut self, egui: &egui::Context, input: &mut egui::RawInput) {
        self.keys.pace(egui, input);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
