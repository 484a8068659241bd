//! The one row that every form is made of: a label in a shared column, an editor, and a reset mark.

use egui::{Align, Align2, Layout, Rect, Response, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};

use super::*;
use crate::language::tr;

const MARK_WIDTH: f32 = 20.0;

#[derive(Default)]
pub struct PropertyRow<'a> {
    pub label: &'a str,
    pub doc: &'a str,
    /// How many groups it is inside.
    pub depth: usize,
    /// Whether it has a reset mark: its value is not the default.
    pub is_changed: bool,
    /// Whether it differs from a prefab's.
    pub is_overridden: bool,
}

pub struct PropertyResponse<T> {
    pub inner: T,
    pub label: Response,
    pub is_reset: bool,
}

impl<'a> PropertyRow<'a> {
    pub fn new(label: &'a str) -> Self {
        PropertyRow { label, ..Default::default() }
    }

    pub fn show<T>(self, ui: &mut Ui, editor: impl FnOnce(&mut Ui) -> T) -> PropertyResponse<T> {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW + 3.0));
        let (tokens, id) = (tokens(ui), ui.id().with(self.label));
        let (names, rest) = row.split_left_right_at_x(row.left() + (row.width() * 0.34).clamp(72.0, 220.0));
        let (field, mark) = rest.split_left_right_at_x(rest.right() - MARK_WIDTH);

        let room =
            names.with_min_x(names.left() + PAD + self.depth as f32 * PAD).with_max_x(names.right() - GAP);
        let (font, color) =
            if self.is_overridden { (strong_font(), tokens.text) } else { (body_font(), tokens.text_soft) };
        let (_, is_cut) = paint_truncated(ui.painter(), room, Align::Min, self.label, font, color);
        if self.is_overridden {
            ui.painter().rect_filled(
                row.with_max_x(row.left() + 2.5).shrink2(vec2(0.0, GAP)),
                1.0,
                tokens.accent,
            );
        }
        let mut label = ui.interact(names, id.with("label"), Sense::CLICK);
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, self.label));
        if is_cut || !self.doc.is_empty() {
            label = label.on_hover_ui(|ui| {
                heading(ui, self.label);
                ui.label(crate::language::translate(self.doc));
            });
        }

        let field = Rect::from_center_size(field.center(), vec2(field.width(), ROW));
        let mut inner = ui
            .new_child(UiBuilder::new().id(id).max_rect(field).layout(Layout::left_to_right(Align::Center)));
        let inner = editor(&mut inner);

        let mut is_reset = false;
        if self.is_changed || self.is_overridden {
            let name = match self.is_overridden {
                true => tr!("Revert {name} to the prefab's", name = self.label),
                false => tr!("Reset {name}", name = self.label),
            };
            let reset = ui.interact(mark, id.with("reset"), Sense::CLICK);
            reset.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
            let color = if reset.hovered() { tokens.text } else { tokens.text_faint };
            ui.painter().text(
                mark.center(),
                Align2::CENTER_CENTER,
                icons::ARROW_COUNTER_CLOCKWISE,
                icon_font(12.0),
                color,
            );
            is_reset = reset.on_hover_text(name).clicked();
        }
        PropertyResponse { inner, label, is_reset }
    }
}
