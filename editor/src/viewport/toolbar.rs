//! Above the panes: the open scenes as tabs, and the tools.

use diorama_project::display_name;
use diorama_workspace::commands::scene;
use egui::{Button, Popup, PopupCloseBehavior, RichText, ScrollArea, Ui, scroll_area::ScrollBarVisibility};

use crate::{
    actions::{self, GRID_STEPS},
    design::*,
    dialogs,
    kinds::file_icon,
    language::tr,
    session::Context,
};

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, screen: &mut super::screen::Screen) {
    let strip = |id: &str| {
        ScrollArea::horizontal().id_salt(id).scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden)
    };
    if cx.workspace.tabs().count() > 1 {
        strip("tabs").show(ui, |ui| toolbar(ui, |ui| tabs(ui, cx)));
    }
    if cx.view.shows_screen {
        strip("screen").show(ui, |ui| toolbar(ui, |ui| screen.tools(ui, cx)));
        return;
    }
    strip("tools").show(ui, |ui| toolbar(ui, |ui| tools(ui, cx)));
    strip("level").show(ui, |ui| toolbar(ui, |ui| super::building::bar::show(ui, cx)));
}

fn tabs(ui: &mut Ui, cx: &mut Context<'_>) {
    ui.add_enabled_ui(!cx.state.is_running_game(), |ui| {
        for tab in cx.workspace.tabs() {
            let (path, is_current) = (tab.path(), tab.path() == cx.workspace.current_path());
            let name = display_name(path);
            let fill = if is_current { tokens(ui).selected } else { tokens(ui).raised };
            egui::Frame::new().fill(fill).corner_radius(RADIUS).show(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let title =
                    with_icon(file_icon(path), &format!("{name}{}", if tab.is_saved() { "" } else { " •" }));
                let response = ui.add(Button::new(title).fill(fill)).on_hover_text(path);
                name_control(&response, path);
                if response.clicked() {
                    cx.run(scene::Open { path: path.to_owned() });
                }
                if icon_button(ui, icons::X, &tr!("Close {name}", name = name), false).clicked()
                    || response.middle_clicked()
                {
                    dialogs::close_scene(cx, path);
                }
            });
        }
    });
}

fn tools(ui: &mut Ui, cx: &mut Context<'_>) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let buttons = |ui: &mut Ui, cx: &mut Context<'_>, ids: &[&str]| {
        ui.add(egui::Separator::default().spacing(PAD).shrink(GAP));
        ids.iter().for_each(|id| actions::named(id).button(ui, cx));
    };
    icon_menu(ui, icons::PLUS, &tr!("Add an object"), |ui| actions::menu("Add").show(ui, cx));
    buttons(ui, cx, &["no_gizmo", "move", "rotate", "scale", "measure", "edit_collider", "link"]);
    let is_flat = cx.view.is_flat(cx.view.active_pane);
    buttons(ui, cx, if is_flat { &["flat_view", "rectangle", "paint_tiles"] } else { &["flat_view"] });
    actions::named("screen_view").button(ui, cx);
    buttons(ui, cx, &["local_axes", "about_center"]);
    buttons(ui, cx, &["snap"]);
    snap_steps(ui, cx);
    let snaps: &[&str] = if is_flat {
        &["snap_pixels", "snap_tiles"]
    } else {
        &["snap_vertices", "snap_surfaces", "align_to_normal"]
    };
    snaps.iter().for_each(|id| actions::named(id).button(ui, cx));
    buttons(ui, cx, &["lit", "unlit", "wireframe"]);
    icon_menu(ui, icons::STACK, &tr!("Overlays"), |ui| actions::menu("Overlays").show(ui, cx));
    buttons(ui, cx, &["one_pane", "two_panes", "four_panes"]);
}

fn snap_steps(ui: &mut Ui, cx: &mut Context<'_>) {
    let snapping = &mut cx.view.tools.snapping;
    let text = RichText::new(format!("{} m", show_number(snapping.metres, 4))).color(tokens(ui).text_soft);
    let response = ui.add(Button::new(text).frame_when_inactive(false)).on_hover_text(tr!("Snapping steps"));
    name_control(&response, &tr!("Snapping steps"));
    Popup::from_toggle_button_response(&response)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            ui.set_width(230.0);
            let steps = [
                (tr!("Grid"), "m", &mut snapping.metres, GRID_STEPS),
                (tr!("Angle"), "°", &mut snapping.degrees, (0.1, 180.0)),
                (tr!("Scale"), "", &mut snapping.scale, (0.001, 10.0)),
            ];
            for (name, unit, step, (min, max)) in steps {
                let number =
                    Number { name: &name, unit, min: Some(min), max: Some(max), ..Default::default() };
                let row = PropertyRow::new(&name)
                    .show(ui, |ui| number.show(ui, ui.available_width(), *step, false));
                *step = row.inner.map_or(*step, |edit| edit.value);
            }
            ui.add_space(GAP);
            let presets = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
            ui.spacing_mut().button_padding.x = PAD + 1.0;
            let current =
                presets.iter().position(|&preset| preset == snapping.metres).unwrap_or(presets.len());
            if let Some(chosen) = segments(ui, &presets.map(|preset| show_number(preset, 2)), current) {
                snapping.metres = presets[chosen];
            }
        });
}
