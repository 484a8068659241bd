//! The header of a part of a panel, which a click folds away.

use egui::{Align, Align2, Layout, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};

use super::*;

/// `buttons` are laid out from its right. Gives whether what follows should be shown.
pub fn section(ui: &mut Ui, icon: &str, title: &str, doc: &str, buttons: impl FnOnce(&mut Ui)) -> bool {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(GAP + 2.0);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + 2.0), Sense::click());
    ui.add_space(GAP - 1.0);
    // By its title alone, so that it stays folded from one object to the next.
    let id = egui::Id::new(("section", title));
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(true) != response.clicked();
    ui.data_mut(|data| data.insert_temp(id, is_open));
    response.widget_info(|| WidgetInfo::selected(WidgetType::CollapsingHeader, true, is_open, title));

    let (tokens, painter) = (tokens(ui), ui.painter());
    let rest = if tokens.is_dark { tokens.raised } else { tokens.panel.lerp_to_gamma(tokens.field, 0.6) };
    painter.rect_filled(
        rect,
        0.0,
        if response.hovered() || response.has_focus() { tokens.field } else { rest },
    );
    let caret = if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
    painter.text(
        rect.left_center() + vec2(12.0, 0.0),
        Align2::CENTER_CENTER,
        caret,
        icon_font(11.0),
        tokens.text_faint,
    );
    painter.text(
        rect.left_center() + vec2(30.0, 0.0),
        Align2::CENTER_CENTER,
        icon,
        icon_font(15.0),
        tokens.text_soft,
    );
    let room = rect.with_min_x(rect.left() + 44.0).with_max_x(rect.right() - 2.0 * ROW);
    paint_truncated(painter, room, Align::Min, title, strong_font(), tokens.text);
    if !doc.is_empty() {
        response.on_hover_text(crate::language::translate(doc));
    }
    let strip = UiBuilder::new().id_salt(title).max_rect(rect.shrink2(vec2(2.0, 1.0)));
    buttons(&mut ui.new_child(strip.layout(Layout::right_to_left(Align::Center))));
    is_open
}
