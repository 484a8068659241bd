//! The frame and the buttons that all dialogs share.

use egui::{Frame, Key, Modal, ModalResponse, Response, RichText, Ui};

use super::*;
use crate::language::tr;

pub const DIALOG_WIDTH: f32 = 440.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Yes,
    Other,
    Cancel,
}

pub fn dialog_frame<T>(
    ui: &Ui,
    modal: Modal,
    title: &str,
    width: f32,
    content: impl FnOnce(&mut Ui) -> T,
) -> ModalResponse<T> {
    let margin = if title.is_empty() { PAD } else { WIDE };
    modal.frame(Frame::window(ui.style()).inner_margin(margin)).show(ui, |ui| {
        ui.set_width(width.min(ui.content_rect().width() - 4.0 * WIDE));
        if !title.is_empty() {
            ui.label(RichText::new(title).font(title_font()));
            ui.add_space(PAD);
        }
        content(ui)
    })
}

/// The last row of a dialog. Enter answers yes, unless a button has the keyboard.
pub fn answers(ui: &mut Ui, yes: &str, is_possible: bool, other: Option<&str>) -> Option<Answer> {
    ui.add_space(WIDE);
    let row = ui.horizontal(|ui| {
        from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = PAD;
            let yes = ui.add_enabled_ui(is_possible, |ui| primary_button(ui, yes)).inner.clicked();
            let cancel = button(ui, &tr!("Cancel")).clicked();
            let other = other.is_some_and(|title| button(ui, title).clicked());
            let enter =
                is_possible && ui.input(|input| input.key_pressed(Key::Enter)) && !ui.is_sizing_pass();
            let answers = [(cancel, Answer::Cancel), (other, Answer::Other), (yes || enter, Answer::Yes)];
            answers.into_iter().find(|(is_given, _)| *is_given).map(|(_, answer)| answer)
        })
    });
    row.inner
}

/// Gives the keyboard to a field whenever nothing else has it.
pub fn keep_focus(field: &Response) {
    if field.ctx.memory(|memory| memory.focused().is_none()) && field.enabled() {
        inputs::take_focus(field);
    }
}

/// A text field under its caption.
pub fn labelled_field(ui: &mut Ui, name: &str, text: &mut String) -> Response {
    caption(ui, name);
    text_field(ui, name, text, "")
}

/// A field for a path, with a button beside it. Gives whether the button was clicked.
pub fn path_field(ui: &mut Ui, name: &str, text: &mut String) -> bool {
    caption(ui, name);
    let row = ui.horizontal(|ui| {
        from_right(ui, |ui| {
            let is_clicked = button(ui, &tr!("Browse…")).clicked();
            text_field(ui, name, text, "");
            is_clicked
        })
    });
    row.inner
}
