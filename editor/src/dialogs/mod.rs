//! Questions that the editor asks, one at a time.

mod array;
mod compare;
mod export;
mod file_list;
mod height_range;
mod name_file;
mod palette;
mod unsaved;

pub use array::Array;
pub use compare::CompareWith;
use egui::{Align2, Color32, Id, Modal, Ui, vec2};
pub use export::{Export, Exported};
pub use file_list::{FileList, Listed};
pub use height_range::HeightRange;
pub use name_file::NameFile;
pub use palette::Palette;
pub use unsaved::{Unsaved, close_scene};

use crate::{design::*, session::Context};

pub enum Place {
    Middle,
    Top,
    /// Out of the way, with the scene left in plain view.
    Corner,
}

pub trait Dialog {
    /// Empty for none.
    fn title(&self) -> String;

    /// Whether it is over.
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool;

    /// It was left by Escape, or by a click beside it.
    fn dismiss(&mut self, _: &mut Context<'_>) {}

    fn place(&self) -> Place {
        Place::Middle
    }
}

pub fn show(ui: &Ui, cx: &mut Context<'_>, slot: &mut Option<Box<dyn Dialog>>) {
    let Some(dialog) = slot else { return };
    let title = dialog.title();
    let (id, shade) = (Id::new(("dialog", &title)), Color32::from_black_alpha(90));
    let (anchor, offset, shade, width) = match dialog.place() {
        Place::Middle => (Align2::CENTER_CENTER, vec2(0.0, -40.0), shade, DIALOG_WIDTH),
        Place::Top => (Align2::CENTER_TOP, vec2(0.0, 70.0), shade, 540.0),
        Place::Corner => (Align2::RIGHT_TOP, vec2(-WIDE, 70.0), Color32::TRANSPARENT, 330.0),
    };
    let modal = Modal::new(id)
        .area(Modal::default_area(id).anchor(anchor, offset).fade_in(false))
        .backdrop_color(shade);
    let response = dialog_frame(ui, modal, &title, width, |ui| dialog.show(ui, cx));
    if !response.inner && response.should_close() {
        dialog.dismiss(cx);
    } else if !response.inner {
        return;
    }
    *slot = None;
    ui.request_repaint();
}
