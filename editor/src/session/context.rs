//! What a panel, tool or action is given.

use std::sync::Arc;

use diorama_commands::Command;
use diorama_files::Listing;
use diorama_scene::{Handle, Scene};
use diorama_workspace::{
    Call, ObjectName, Workspace, commands::asset_settings::Described, problems::ProjectFiles,
};

use super::{Comparison, Request, Then, ViewState};
use crate::{
    dialogs::Dialog, jobs::Job, pictures::Pictures, preferences::Preferences,
    state_machine::ApplicationStateMachine,
};

/// The project to read, the view to change, and a sink for everything else.
pub struct Context<'a> {
    pub egui: &'a egui::Context,
    pub workspace: &'a Workspace,
    pub scene: &'a Scene,
    pub files: &'a Arc<ProjectFiles>,
    pub listing: &'a Arc<Listing>,
    pub preferences: &'a Preferences,
    pub state: ApplicationStateMachine,
    pub status: &'a Status,
    pub comparison: Option<&'a Comparison>,
    pub open_panels: &'a [&'static str],
    pub view: &'a mut ViewState,
    pub pictures: &'a mut Pictures,
    pub(super) requests: &'a mut Vec<Request>,
}

/// What the session has to tell.
#[derive(Default)]
pub struct Status {
    /// The scopes of the latest frames, while the profiler is open.
    pub frames: Vec<Vec<diorama_diagnostics::profile::Span>>,
    pub last_action: String,
    pub(super) is_last_action_stale: bool,
    pub jobs: Vec<Arc<Job>>,
    /// What would stop the export that was last checked.
    pub export_obstacles: Vec<String>,
    /// Why the scene that should have opened did not.
    pub unopened: Option<String>,
    pub offers_git: bool,
    pub is_trust_declined: bool,
    /// By their tabs: the widgets that mods' panels last gave, or their error.
    pub mod_panels:
        std::collections::HashMap<String, (super::Moment, Result<Vec<diorama_workspace::Widget>, String>)>,
    /// False during the project's first frame.
    pub has_been_shown: bool,
    /// `project.json` as it is on disk.
    pub project_text: String,
    /// About the file that the assets panel has selected.
    pub asset: Option<AssetFacts>,
}

pub struct AssetFacts {
    pub path: String,
    pub bytes: u64,
    pub pixels: Option<(u32, u32)>,
    /// Its import settings, or a material's values.
    pub settings: diorama_commands::Result<Option<Described>>,
}

impl Context<'_> {
    /// It is carried out once the frame has been drawn.
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn run(&mut self, command: impl Command<Workspace>) {
        self.run_then(command, Then::Nothing);
    }

    pub fn run_then(&mut self, command: impl Command<Workspace>, then: Then) {
        self.request(Request::Run(vec![Call::new(command)], then));
    }

    /// As one undo step. While `is_live`, each such edit replaces the one before until the pointer is let go.
    pub fn edit(&mut self, calls: Vec<Call>, is_live: bool) {
        self.request(if is_live {
            Request::Preview(calls, Then::Nothing)
        } else {
            Request::Run(calls, Then::Nothing)
        });
    }

    pub fn open(&mut self, dialog: impl Dialog + 'static) {
        self.request(Request::Open(Box::new(dialog)));
    }

    pub fn name_of(&self, object: Handle) -> ObjectName {
        self.scene.id(object).into()
    }

    /// Where new objects go: a prefab has one root, and a scene takes them at its top level.
    pub fn home(&self) -> Option<Handle> {
        self.workspace
            .current_path()
            .ends_with(diorama_project::PREFAB_SUFFIX)
            .then(|| self.scene.prefab_root())
            .flatten()
    }

    pub fn default_parent(&self) -> Option<ObjectName> {
        self.home().map(|root| self.name_of(root))
    }

    /// The width of the game's window over its height.
    pub fn game_aspect(&self) -> f32 {
        let window = &self.workspace.project().settings.window;
        window.width as f32 / window.height.max(1) as f32
    }

    /// The prefab instance that the object is, or is part of.
    pub fn instance_around(&self, object: Handle) -> Option<Handle> {
        self.scene.instance_of(object).or(self.scene.link(object).map(|_| object))
    }

    /// The selection, as commands take it.
    pub fn selected(&self) -> Vec<ObjectName> {
        self.view.selection.handles().iter().map(|&object| self.name_of(object)).collect()
    }

    pub fn select(&mut self, objects: impl IntoIterator<Item = Handle>) {
        self.view.selection.set(self.scene, objects);
        self.egui.request_repaint();
    }
}
