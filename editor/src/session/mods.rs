//! The session's part in native scripts and mods.

use diorama_commands::Command;
use diorama_scene::{ChangeCursor, Handle};
use diorama_workspace::{
    Call,
    commands::{mod_files, mods},
};

use super::{Context, Session, Then};
use crate::{desktop, language::tr, panels::ModTab, preferences::Preferences};

pub enum ModRequest {
    /// Asks a mod for its panel's widgets.
    Refresh(ModTab, Moment),
    /// Asks for a package, and installs it.
    Install,
    DeclineTrust,
}

/// All that a mod's panel can depend on. It is asked again only when this differs.
#[derive(PartialEq)]
pub struct Moment(ChangeCursor, Vec<Handle>, u64);

impl Moment {
    pub fn of(cx: &Context<'_>) -> Moment {
        Moment(cx.scene.cursor(), cx.view.selection.handles().to_vec(), cx.workspace.mods().generation())
    }
}

impl Session {
    pub fn trust_this_run(&mut self) {
        self.workspace.trust_this_run();
    }

    pub(super) fn follow_extensions(&mut self, preferences: &Preferences) {
        if !self.status.has_been_shown {
            let egui = self.egui.clone();
            self.workspace.start_building(&preferences.folder, move || egui.request_repaint());
        }
        self.workspace.follow_toolchains(&preferences.settings.toolchains);
        self.dock.follow_mods(self.workspace.mods());
    }

    pub(super) fn carry_out_for_mods(&mut self, request: ModRequest) {
        match request {
            ModRequest::Refresh(tab, moment) => {
                let scene = self.workspace.shown_scene().unwrap_or(&self.no_scene);
                let alive = self.view.selection.handles().iter().filter(|&&object| scene.is_alive(object));
                let selection = alive.map(|&object| scene.id(object).into()).collect();
                let (id, panel) = (tab.id.clone(), tab.panel.clone());
                let shown =
                    mods::Panel { id, panel, input: Default::default(), selection }.run(&mut self.workspace);
                self.status
                    .mod_panels
                    .insert(tab.name(), (moment, shown.map(|it| it.widgets).map_err(|it| it.message)));
            }
            ModRequest::Install => {
                let install = |session: &mut Session, packages: Vec<_>| {
                    packages.into_iter().try_for_each(|source| {
                        let install = mod_files::Install { source, in_project: false, replace: false };
                        session.run(vec![Call::new(install)], Then::Nothing)
                    })
                };
                let open = |egui: &egui::Context| {
                    desktop::pick_files(egui, &tr!("Install a mod"), (&tr!("Mods"), &["zip"]))
                };
                self.choose(open, Box::new(install));
            }
            ModRequest::DeclineTrust => self.status.is_trust_declined = true,
        }
    }
}
