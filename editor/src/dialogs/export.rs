use diorama_diagnostics::Level;
use diorama_workspace::commands::output;
use egui::Ui;

use super::Dialog;
use crate::{
    design::*,
    desktop::{self, Picking},
    language::tr,
    session::{Context, Request},
};

/// Asks where the game goes.
pub struct Export {
    folder: String,
    picking: Option<Picking>,
    problem: Option<String>,
}

/// Says where the game went.
pub struct Exported(pub output::Exported);

impl Export {
    pub fn new(cx: &Context<'_>) -> Export {
        let mut folder = cx.workspace.project().root().as_os_str().to_owned();
        folder.push("-game");
        Export { folder: folder.to_string_lossy().into(), picking: None, problem: None }
    }
}

impl Dialog for Export {
    fn title(&self) -> String {
        tr!("Export game")
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        desktop::fill_from(&mut self.picking, &mut self.folder, &mut self.problem);
        let scene = &cx.workspace.project().settings.main_scene;
        ui.label(tr!(
            "The game starts in {scene}, and needs neither the editor nor the project.",
            scene = scene
        ));
        ui.add_space(GAP);
        if path_field(ui, &tr!("Folder"), &mut self.folder) {
            self.picking = Some(desktop::pick_folder(cx.egui, &tr!("Export game")));
        }
        self.problem.iter().for_each(|problem| message(ui, Level::Warning, problem));
        let answer = answers(ui, &tr!("Export"), !self.folder.trim().is_empty(), None);
        if answer == Some(Answer::Yes) {
            cx.request(Request::Export(self.folder.trim().into()));
        }
        answer.is_some()
    }
}

impl Dialog for Exported {
    fn title(&self) -> String {
        tr!("The game is ready")
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        let game = &self.0;
        ui.add(egui::Label::new(game.executable.display().to_string()).selectable(true));
        caption(ui, &tr!("{count} files, {size}", count = game.files, size = show_bytes(game.bytes)));
        game.warnings.iter().take(5).for_each(|warning| message(ui, Level::Warning, warning));
        ui.add_space(WIDE);
        let row = ui.horizontal(|ui| {
            from_right(ui, |ui| {
                let is_done = primary_button(ui, &tr!("Done")).clicked();
                if button(ui, &tr!("Run it")).clicked() {
                    cx.request(Request::RunGame(game.executable.clone()));
                }
                if let Some(folder) =
                    game.executable.parent().filter(|_| button(ui, &tr!("Show folder")).clicked())
                {
                    cx.request(Request::OpenOutside(folder.to_owned()));
                }
                is_done
            })
        });
        row.inner
    }
}
