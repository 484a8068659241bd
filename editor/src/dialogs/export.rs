use std::path::{Path, PathBuf};

use diorama_diagnostics::Level;
use diorama_project::{SCENE_SUFFIX, Settings};
use diorama_workspace::commands::{config, export};
use egui::Ui;
use serde_json::Value;

use super::Dialog;
use crate::{
    design::*,
    desktop::{self, Picking},
    kinds::{file_icon, kind_of},
    language::tr,
    session::{Context, Request},
};

const MOST_WARNINGS: usize = 5;

/// Asks what the game is called and where it goes. All but the place and the runtime is kept in `project.json`.
pub struct Export {
    out: String,
    is_archive: bool,
    /// For another system.
    runtime: Option<String>,
    picking: [Option<Picking>; 2],
    problem: Option<String>,
    checked: Option<(export::Export, Settings)>,
}

/// Says where the game went and what takes its space, or why there is none.
pub struct Exported(pub Result<export::Exported, String>);

impl Export {
    pub fn new(cx: &Context<'_>) -> Export {
        let mut folder = cx.workspace.project().root().as_os_str().to_owned();
        folder.push("-game");
        let out = folder.to_string_lossy().into();
        Export { out, is_archive: false, runtime: None, picking: [None, None], problem: None, checked: None }
    }

    fn command(&self) -> export::Export {
        let (out, suffix) = (self.out.trim(), if self.is_archive { ".zip" } else { "" });
        let out = PathBuf::from(format!("{}{suffix}", out.strip_suffix(".zip").unwrap_or(out)));
        export::Export {
            out,
            runtime: self.runtime.as_ref().map(|it| it.trim().into()),
            ..Default::default()
        }
    }

    fn target(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let choose = |ui: &mut Ui, name: &str, titles: [String; 2], current: bool| {
            PropertyRow::new(name)
                .show(ui, |ui| segments(ui, &titles, current.into()))
                .inner
                .map(|it| it == 1)
        };
        if let Some(is_other) =
            choose(ui, &tr!("For"), [tr!("This system"), tr!("Another")], self.runtime.is_some())
        {
            self.runtime = is_other.then(String::new);
        }
        let is_archive = choose(ui, &tr!("As"), [tr!("A folder"), tr!("A ZIP archive")], self.is_archive);
        self.is_archive = is_archive.unwrap_or(self.is_archive);
        ui.add_space(GAP);
        if let Some(runtime) = &mut self.runtime {
            desktop::fill_from(&mut self.picking[1], runtime, &mut self.problem);
            if path_field(ui, &tr!("That system's diorama-runtime"), runtime) {
                self.picking[1] = Some(desktop::pick_file(cx.egui, &tr!("That system's diorama-runtime")));
            }
        }
        desktop::fill_from(&mut self.picking[0], &mut self.out, &mut self.problem);
        if path_field(ui, &if self.is_archive { tr!("Archive") } else { tr!("Folder") }, &mut self.out) {
            self.picking[0] = Some(match self.is_archive {
                true => desktop::pick_new_file(cx.egui, &tr!("Export game"), "game.zip"),
                false => desktop::pick_folder(cx.egui, &tr!("Export game")),
            });
        }
    }
}

/// The setting that was changed, with its new value.
fn settings_form(ui: &mut Ui, cx: &Context<'_>) -> Option<(&'static str, Value)> {
    let (Settings { name, export, window, main_scene, .. }, mut change) =
        (&cx.workspace.project().settings, None);
    for (key, title, text, hint) in
        [("name", tr!("Name"), name, ""), ("export.version", tr!("Version"), &export.version, "1.0")]
    {
        let row = PropertyRow::new(&title).show(ui, |ui| text_value(ui, &title, text, hint).1);
        change = row.inner.map(|text| (key, text.into())).or(change);
    }
    let mut file = |key, title: &str, current: &str, none: Option<String>, fits: fn(&str) -> bool| {
        let shown = if current.is_empty() {
            ("", none.as_deref().unwrap_or_default())
        } else {
            (file_icon(current), current)
        };
        PropertyRow::new(title).show(ui, |ui| {
            dropdown(ui, title, shown, |ui| {
                egui::ScrollArea::vertical().max_height(12.0 * ROW).show(ui, |ui| {
                    let files = cx.files.paths().filter(|path| fits(path)).take(500);
                    let files = files.map(|path| (file_icon(path), path, path));
                    for (icon, title, path) in none.iter().map(|title| ("", &**title, "")).chain(files) {
                        if MenuItem::new(icon, title).show(ui) {
                            change = Some((key, path.into()));
                        }
                    }
                });
            })
        });
    };
    file("export.icon", &tr!("Icon"), &export.icon, Some(tr!("None")), |it| {
        kind_of(it) == diorama_files::Kind::Image
    });
    let start = if export.start_scene.is_empty() { main_scene } else { &export.start_scene };
    file("export.start_scene", &tr!("Start scene"), start, None, |it| it.ends_with(SCENE_SUFFIX));

    let title = tr!("Window");
    let size = Number { name: &title, unit: "px", min: Some(160.0), max: Some(8192.0), ..Default::default() };
    let lanes = [window.width, window.height].map(|side| (f64::from(side), false));
    if let Some((lane, edit)) = PropertyRow::new(&title).show(ui, |ui| size.show_lanes(ui, &lanes)).inner {
        change = Some((["window.width", "window.height"][lane], (edit.value.round() as u32).into()));
    }
    let title = tr!("Fullscreen");
    let row = PropertyRow::new(&title).show(ui, |ui| checkbox(ui, &title, Some(window.fullscreen)));
    row.inner.map(|is_on| ("window.fullscreen", is_on.into())).or(change)
}

impl Dialog for Export {
    fn title(&self) -> String {
        tr!("Export game")
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        if let Some((key, value)) = settings_form(ui, cx) {
            cx.run(config::Set { key: key.into(), value, user: false });
        }
        self.target(ui, cx);
        let is_filled =
            !self.out.trim().is_empty() && self.runtime.as_ref().is_none_or(|it| !it.trim().is_empty());
        let wanted = Some((self.command(), cx.workspace.project().settings.clone()));
        if is_filled && self.checked != wanted {
            self.checked = wanted;
            cx.request(Request::CheckExport(self.command()));
        }
        let obstacles = if is_filled { &cx.status.export_obstacles[..] } else { &[] };
        ui.add_space(GAP);
        self.problem.iter().chain(obstacles).for_each(|problem| message(ui, Level::Warning, problem));

        let is_possible = is_filled && obstacles.is_empty();
        let run = (is_possible && !self.is_archive && self.runtime.is_none()).then(|| tr!("Export and run"));
        let answer = answers(ui, &tr!("Export"), is_possible, run.as_deref());
        if let Some(answer) = answer.filter(|it| *it != Answer::Cancel) {
            cx.request(Request::Export(self.command(), answer == Answer::Other));
        }
        answer.is_some()
    }
}

impl Dialog for Exported {
    fn title(&self) -> String {
        if self.0.is_ok() { tr!("The game is ready") } else { tr!("The game was not exported") }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        match &self.0 {
            Ok(game) => report(ui, game),
            Err(error) => message(ui, Level::Error, error),
        }
        ui.add_space(WIDE);
        let row = ui.horizontal(|ui| {
            from_right(ui, |ui| {
                let is_done = primary_button(ui, &tr!("Done")).clicked();
                let Ok(game) = &self.0 else { return is_done };
                let (place, is_archive) = place_of(game);
                if !is_archive && game.system == std::env::consts::OS && button(ui, &tr!("Run it")).clicked()
                {
                    cx.request(Request::RunGame(game.executable.clone()));
                }
                if let Some(folder) = place.parent().filter(|_| button(ui, &tr!("Show folder")).clicked()) {
                    cx.request(Request::OpenOutside(folder.to_owned()));
                }
                if button(ui, &tr!("Show log")).clicked() {
                    cx.request(Request::OpenOutside(game.log.clone()));
                }
                is_done
            })
        });
        row.inner
    }
}

/// The executable, or the archive that it is in.
fn place_of(game: &export::Exported) -> (&Path, bool) {
    let archive = game.executable.parent().filter(|_| game.files == 1);
    (archive.unwrap_or(&game.executable), archive.is_some())
}

fn report(ui: &mut Ui, game: &export::Exported) {
    ui.add(egui::Label::new(place_of(game).0.display().to_string()).selectable(true));
    caption(ui, &tr!("{size} in all. The largest parts:", size = show_bytes(game.bytes)));
    ui.add_space(GAP);
    for part in &game.largest {
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                caption(ui, &show_bytes(part.bytes));
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(egui::Label::new(with_icon(file_icon(&part.path), &part.path)).truncate());
                });
            })
        });
    }
    game.warnings.iter().take(MOST_WARNINGS).for_each(|warning| message(ui, Level::Warning, warning));
}
