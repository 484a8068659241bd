use egui::{Align, Button, Frame, Id, Layout, Panel, Popup, Rect, Ui, UiBuilder, vec2};

use crate::{
    actions::{self, MENUS},
    design::*,
    language::translate,
    session::Context,
};

const PLAY_BUTTONS: [&str; 5] = ["play", "debug", "pause", "step", "stop"];

pub fn menu_bar(ui: &mut Ui, cx: &mut Context<'_>) {
    let frame = Frame::new().fill(tokens(ui).window).inner_margin(vec2(PAD - 2.0, GAP));
    Panel::top("menu bar").frame(frame).show_separator_line(false).show_inside(ui, |ui| {
        ui.horizontal(|ui| {
            let bar = ui.available_rect_before_wrap();
            menus(ui, cx);
            let width = PLAY_BUTTONS.len() as f32 * (ROW + GAP);
            let left = (bar.center().x - width / 2.0).max(ui.cursor().left() + WIDE);
            let middle = Rect::from_min_size(egui::pos2(left, bar.top()), vec2(width, ROW));
            let mut middle =
                ui.new_child(UiBuilder::new().max_rect(middle).layout(Layout::left_to_right(Align::Center)));
            PLAY_BUTTONS.into_iter().for_each(|id| actions::named(id).button(&mut middle, cx));
            if bar.right() - left - width > 4.0 * (ROW + GAP) {
                from_right(ui, |ui| {
                    ["palette", "export", "redo", "undo"].map(|id| actions::named(id).button(ui, cx))
                });
            }
        });
    });
}

fn menus(ui: &mut Ui, cx: &mut Context<'_>) {
    let popup_id = |title: &str| Id::new(("menu", title));
    let is_any_open = MENUS.iter().any(|menu| Popup::is_id_open(ui, popup_id(menu.title)));
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, PAD);
        for menu in MENUS.iter() {
            let (id, is_open) = (popup_id(menu.title), Popup::is_id_open(ui, popup_id(menu.title)));
            let response = ui.add(Button::new(translate(menu.title)).frame_when_inactive(is_open));
            // With one menu open, the pointer alone goes on to the next.
            if is_any_open && !is_open && response.hovered() && !response.clicked() {
                Popup::open_id(ui, id);
            }
            Popup::menu(&response).id(id).show(|ui| menu.show(ui, cx));
        }
    });
}
