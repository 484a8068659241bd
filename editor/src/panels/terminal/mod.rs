//! The user's shells, in tabs.

mod keys;
mod paint;
mod pointer;
mod tab;

use std::path::Path;

use diorama_terminal::Program;
use egui::{Button, Ui};

use self::tab::Tab;
use super::Panel;
use crate::{
    design::*,
    language::tr,
    session::{Context, Errand},
};

/// Tells `diorama` which project is meant, in a folder that is in none.
pub const PROJECT_VARIABLE: &str = "DIORAMA_PROJECT";

#[derive(Default)]
pub struct Terminals {
    tabs: Vec<Tab>,
    front: usize,
    started: usize,
    problem: Option<String>,
}

/// Not a login shell, whose profile would reset the PATH.
fn shell() -> Program {
    Program::new(Program::new_default_prog().get_shell())
}

impl Panel for Terminals {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let is_called = cx.view.errand.take_if(|errand| *errand == Errand::FocusTerminal).is_some();
        // A shell that ended well closes its tab. Any other stays, to be read.
        self.tabs.retain_mut(|tab| !tab.has_ended_well());
        if self.tabs.is_empty() && (self.started == 0 || is_called) {
            self.start(cx, shell());
            // The panel was only left in front last time, and keys are meant for the level.
            self.tabs.iter_mut().for_each(|tab| tab.wants_keyboard = cx.status.has_been_shown);
        }
        self.front = self.front.min(self.tabs.len().saturating_sub(1));
        toolbar(ui, |ui| self.toolbar(ui, cx));
        let Some(tab) = self.tabs.get_mut(self.front) else {
            return empty_state(
                ui,
                icons::TERMINAL_WINDOW,
                self.problem.as_ref().unwrap_or(&tr!("Press + for a shell in the project's folder.")),
            );
        };
        tab.wants_keyboard |= is_called;
        if let Some(editor) = tab.show(ui, cx) {
            self.start(cx, editor);
        }
    }
}

impl Terminals {
    fn start(&mut self, cx: &Context<'_>, mut program: Program) {
        let root = cx.workspace.project().root();
        let own_folder = std::env::current_exe().ok().and_then(|exe| exe.parent().map(Path::to_owned));
        let usual = std::env::var_os("PATH").unwrap_or_default();
        program.env(
            "PATH",
            std::env::join_paths(own_folder.into_iter().chain(std::env::split_paths(&usual)))
                .unwrap_or(usual),
        );
        program.env(PROJECT_VARIABLE, root);
        program.cwd(root);
        self.started += 1;
        match Tab::start(cx.egui, program, self.started) {
            Ok(tab) => {
                self.front = self.tabs.len();
                self.tabs.push(tab);
            }
            Err(error) => {
                self.problem = Some(tr!("Cannot start a shell: {cause}", cause = error.to_string()))
            }
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        from_right(ui, |ui| {
            self.tabs.get_mut(self.front).into_iter().for_each(|tab| tab.search_controls(ui));
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.set_clip_rect(ui.max_rect().intersect(ui.clip_rect()));
                if icon_button(ui, icons::PLUS, &tr!("New terminal"), false).clicked() {
                    self.start(cx, shell());
                }
                let mut closed = None;
                for (index, tab) in self.tabs.iter_mut().enumerate() {
                    let (title, fill) = (
                        tab.title(),
                        if index == self.front { tokens(ui).selected } else { tokens(ui).raised },
                    );
                    egui::Frame::new().fill(fill).corner_radius(RADIUS).show(ui, |ui| {
                        ui.spacing_mut().item_spacing.x = 0.0;
                        if ui.add(Button::new(&title).fill(fill)).clicked() {
                            (self.front, tab.wants_keyboard) = (index, true);
                        }
                        closed = icon_button(ui, icons::X, &tr!("Close {name}", name = title), false)
                            .clicked()
                            .then_some(index)
                            .or(closed);
                    });
                }
                closed.into_iter().for_each(|index| drop(self.tabs.remove(index)));
            });
        });
    }
}
