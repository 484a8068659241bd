//! The look of the editor. Panels are built from these pieces and choose no colour or size of their own.

mod buttons;
mod curves;
mod dialog;
mod inputs;
mod list_row;
mod number;
mod property_row;
mod scrubber;
mod section;
mod text;
pub mod theme;
mod tokens;

pub use buttons::{
    MenuItem, button, icon_button, icon_menu, menu_separator, primary_button, segments, submenu,
};
pub use curves::{StopChange, curve, gradient};
pub use dialog::{Answer, DIALOG_WIDTH, answers, dialog_frame, keep_focus, labelled_field, path_field};
pub use egui_phosphor::regular as icons;
pub use inputs::{
    checkbox, dropdown, quiet_field, remembered_search, rename_field, search_field, text_field, text_value,
};
pub use list_row::{ListKey, ListRow, RowButton, list_has_keyboard, list_keys, virtual_rows};
pub use number::{Number, NumberEdit, show_bytes, show_number};
pub use property_row::PropertyRow;
pub use scrubber::scrubber;
pub use section::section;
pub use text::{
    body_font, caption, empty_state, heading, icon_font, icon_named, message, paint_chip, paint_truncated,
    sentence, small_font, strong_font, title_font, with_icon,
};
pub use tokens::{GAP, PAD, RADIUS, ROW, Tokens, WIDE, srgba, tokens};

/// Gives a control the name that a screen reader speaks.
pub fn name_control(response: &egui::Response, name: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
}

/// The empty part of a list, which takes the clicks that miss its rows.
pub fn backdrop(ui: &egui::Ui, name: &str) -> egui::Response {
    let response = ui.interact(ui.available_rect_before_wrap(), ui.id().with("backdrop"), egui::Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, name));
    response
}

/// A horizontal strip of controls with the usual margins.
pub fn toolbar<T>(ui: &mut egui::Ui, content: impl FnOnce(&mut egui::Ui) -> T) -> T {
    let frame = egui::Frame::new().inner_margin(egui::vec2(PAD - 2.0, GAP));
    frame.show(ui, |ui| ui.horizontal(content).inner).inner
}

/// Lays controls out from the right edge.
pub fn from_right<T>(ui: &mut egui::Ui, content: impl FnOnce(&mut egui::Ui) -> T) -> T {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), content).inner
}

pub fn padded<T>(ui: &mut egui::Ui, content: impl FnOnce(&mut egui::Ui) -> T) -> T {
    egui::Frame::new().inner_margin(egui::vec2(PAD, GAP)).show(ui, content).inner
}
