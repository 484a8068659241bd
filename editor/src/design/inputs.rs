//! Text fields, check boxes and drop-down lists.

use egui::{
    Align, Align2, Key, Margin, Popup, PopupCloseBehavior, Response, Sense, StrokeKind, TextEdit, Ui,
    WidgetInfo, WidgetType, vec2,
};

use super::*;

fn field(ui: &mut Ui, name: &str, text: &mut String, hint: &str, left: i8) -> Response {
    let margin = Margin { left, right: 6, top: 0, bottom: 0 };
    let edit = TextEdit::singleline(text).id(ui.id().with(name)).hint_text(hint).margin(margin);
    let response = ui
        .scope(|ui| {
            ui.visuals_mut().selection.stroke.color = tokens(ui).text;
            ui.add_sized(vec2(ui.available_width(), ROW), edit.vertical_align(Align::Center))
        })
        .inner;
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, RADIUS, (1.5, tokens(ui).accent), StrokeKind::Inside);
    }
    // Remembered here, since egui misses a focus that was asked for after the field was drawn.
    let has_focus = response.has_focus();
    let had_focus =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(response.id), has_focus));
    if has_focus && !had_focus && !response.changed() {
        select_all(ui, response.id);
    }
    name_control(&response, name);
    response
}

/// As wide as there is room.
pub fn text_field(ui: &mut Ui, name: &str, text: &mut String, hint: &str) -> Response {
    field(ui, name, text, hint, 6)
}

pub(super) fn take_focus(field: &Response) {
    field.request_focus();
    select_all(&field.ctx, field.id);
    field.ctx.request_repaint();
}

/// Whatever its text is by then.
pub(super) fn select_all(context: &egui::Context, id: egui::Id) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    let [start, end] = [0, u32::MAX as usize].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(context, id);
}

pub fn search_field(ui: &mut Ui, name: &str, text: &mut String) -> Response {
    let response = field(ui, name, text, name, 26);
    let at = response.rect.left_center() + vec2(14.0, 0.0);
    ui.painter().text(
        at,
        Align2::CENTER_CENTER,
        icons::MAGNIFYING_GLASS,
        icon_font(14.0),
        tokens(ui).text_faint,
    );
    if !text.is_empty() {
        let clear = ui.interact(
            response.rect.with_min_x(response.rect.right() - ROW),
            response.id.with("clear"),
            Sense::CLICK,
        );
        clear.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Button, true, crate::language::tr!("Clear the search"))
        });
        let color = if clear.hovered() { tokens(ui).text } else { tokens(ui).text_faint };
        ui.painter().text(clear.rect.center(), Align2::CENTER_CENTER, icons::X, icon_font(12.0), color);
        if clear.clicked() {
            text.clear();
        }
    }
    response
}

/// A menu's search field. It has the keyboard, and starts empty each time that the menu opens.
pub fn remembered_search(ui: &mut Ui, name: &str) -> String {
    let (id, frame) = (ui.id().with("query"), ui.cumulative_frame_nr());
    let kept = ui.data(|data| data.get_temp::<(u64, String)>(id)).filter(|(shown, _)| frame - shown <= 1);
    let mut query = kept.map(|(_, query)| query).unwrap_or_default();
    keep_focus(&search_field(ui, name, &mut query));
    ui.data_mut(|data| data.insert_temp(id, (frame, query.clone())));
    query
}

/// Looks like a field that is empty, and acts as a button.
pub fn quiet_field(ui: &mut Ui, name: &str, text: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let tokens = tokens(ui);
    let fill =
        if response.hovered() || response.has_focus() { tokens.field } else { egui::Color32::TRANSPARENT };
    ui.painter().rect(rect, RADIUS, fill, (1.0, tokens.border), StrokeKind::Inside);
    paint_truncated(
        ui.painter(),
        rect.shrink2(vec2(6.0, 0.0)),
        Align::Min,
        text,
        body_font(),
        tokens.text_faint,
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), name));
    response
}

/// Edits a copy of `current`, and gives the new text once the field is left other than by Escape.
pub fn text_value(ui: &mut Ui, name: &str, current: &str, hint: &str) -> (Response, Option<String>) {
    let draft = ui.id().with((name, "draft"));
    let mut text = ui.data_mut(|data| data.remove_temp(draft)).unwrap_or_else(|| current.to_owned());
    let response = text_field(ui, name, &mut text, hint);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(draft, text));
        return (response, None);
    }
    let is_kept = text != current && !ui.input(|input| input.key_pressed(Key::Escape));
    (response, is_kept.then_some(text))
}

/// Renames in place. Gives whether it is still open, and the new name once there is one.
pub fn rename_field(ui: &mut Ui, name: &str, current: &str, has_begun: bool) -> (bool, Option<String>) {
    let (field, text) = text_value(ui, name, current, "");
    if !has_begun {
        take_focus(&field);
    }
    (field.has_focus(), text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
}

/// `None` shows as mixed. Gives the value that a click asks for.
pub fn checkbox(ui: &mut Ui, name: &str, value: Option<bool>) -> Option<bool> {
    let (rect, response) = ui.allocate_exact_size(vec2(18.0, ROW), Sense::click());
    let (tokens, square) = (tokens(ui), egui::Rect::from_center_size(rect.center(), vec2(16.0, 16.0)));
    let (fill, mark) = match value {
        Some(true) => (tokens.accent, icons::CHECK),
        Some(false) => (if response.hovered() { tokens.hover } else { tokens.field }, ""),
        None => (tokens.accent, icons::MINUS),
    };
    let edge = if response.has_focus() { tokens.text } else { fill.lerp_to_gamma(tokens.text, 0.12) };
    ui.painter().rect(square, RADIUS, fill, (1.0, edge), StrokeKind::Inside);
    ui.painter().text(square.center(), Align2::CENTER_CENTER, mark, icon_font(12.0), tokens.on_accent);
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::Checkbox, ui.is_enabled(), value == Some(true), name)
    });
    response.on_hover_text(name).clicked().then_some(value != Some(true))
}

/// A field as wide as there is room, which shows `current` and opens a menu.
pub fn dropdown(
    ui: &mut Ui,
    name: &str,
    (icon, current): (&str, &str),
    menu: impl FnOnce(&mut Ui),
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let (tokens, painter) = (tokens(ui), ui.painter());
    painter.rect_filled(
        rect,
        RADIUS,
        if response.hovered() || response.has_focus() { tokens.hover } else { tokens.field },
    );
    let inner = rect.shrink2(vec2(6.0, 0.0));
    painter.text(inner.left_center(), Align2::LEFT_CENTER, icon, icon_font(14.0), tokens.text_soft);
    painter.text(
        inner.right_center(),
        Align2::RIGHT_CENTER,
        icons::CARET_DOWN,
        icon_font(11.0),
        tokens.text_faint,
    );
    let room = inner.with_min_x(inner.left() + if icon.is_empty() { 0.0 } else { 19.0 });
    paint_truncated(
        painter,
        room.with_max_x(room.right() - 14.0),
        Align::Min,
        current,
        body_font(),
        tokens.text,
    );
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(current.to_owned()),
        ..WidgetInfo::labeled(WidgetType::ComboBox, ui.is_enabled(), name)
    });
    Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_min_width(rect.width() - PAD);
        menu(ui);
    });
    response
}
