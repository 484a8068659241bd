//! The panels about sheets: the palette that tiles are painted from, and the editor of a sheet.

mod board;
mod clips;
mod editor;
mod marks;
mod palette;

use diorama_diagnostics::Level;
use diorama_project::display_name;
use diorama_scene::AssetRef;
use diorama_tiles::Atlas;
pub use editor::SheetEditor;
use egui::{Ui, vec2};
pub use palette::Palette;

use crate::{design::*, kinds::is_a_sheet, language::tr, session::Context};

/// For a field in a toolbar, which would take all the room.
fn narrow<T>(ui: &mut Ui, field: impl FnOnce(&mut Ui) -> T) -> T {
    ui.allocate_ui(vec2(124.0, ROW), field).inner
}

fn sheet_chooser(ui: &mut Ui, cx: &Context<'_>, name: &str, current: Option<&AssetRef>) -> Option<AssetRef> {
    let (current, mut chosen) = (current.map(AssetRef::as_str), None);
    let shown = current.map_or_else(|| tr!("None"), |path| display_name(path).to_owned());
    let list = |ui: &mut Ui| {
        for path in cx.files.paths().filter(|path| is_a_sheet(path)) {
            if (MenuItem { is_checked: current == Some(path), ..MenuItem::new("", display_name(path)) })
                .show_with_tip(ui, path)
            {
                chosen = Some(path.into());
            }
        }
    };
    narrow(ui, |ui| {
        dropdown(ui, name, (icons::GRID_NINE, &shown), |ui| _ = egui::ScrollArea::vertical().show(ui, list))
    });
    chosen
}

/// Or else says why there is nothing to show.
fn with_atlas(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    path: Option<&AssetRef>,
    show: impl FnOnce(&mut Ui, &mut Context<'_>, &AssetRef, &Atlas),
) {
    let Some(path) = path else {
        return empty_state(
            ui,
            icons::GRID_NINE,
            &tr!("To cut up an image, right-click it among the assets and choose Make a sheet."),
        );
    };
    match &cx.workspace.assets().get::<Atlas>(path.as_str()).value {
        Ok(atlas) => {
            atlas
                .warnings
                .iter()
                .take(3)
                .for_each(|warning| padded(ui, |ui| message(ui, Level::Warning, warning)));
            ui.push_id(path.as_str(), |ui| show(ui, cx, path, atlas));
        }
        Err(problem) => padded(ui, |ui| message(ui, Level::Error, problem)),
    }
}
