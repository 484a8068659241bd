//! A number that is dragged, or clicked and typed as an expression.

use egui::{
    Align, Color32, CornerRadius, CursorIcon, Key, Margin, Rect, Sense, StrokeKind, TextEdit, Ui, UiBuilder,
    WidgetInfo, WidgetType, vec2,
};

use super::*;

#[derive(Clone, Copy, Default)]
pub struct Number<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub is_whole: bool,
    /// The colour of the axis that it is along.
    pub stripe: Option<Color32>,
}

#[derive(Clone, Copy)]
pub struct NumberEdit {
    pub value: f64,
    /// Part of a drag that is still held.
    pub is_live: bool,
}

/// With no more than `decimals` digits after the point, and no zeros at the end.
pub fn show_number(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".into() } else { text.into() }
}

pub fn show_bytes(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..1_000_000 => format!("{} kB", bytes / 1000),
        _ => format!("{} MB", show_number(bytes as f64 / 1e6, 1)),
    }
}

impl Number<'_> {
    fn evaluate(&self, text: &str) -> Option<f64> {
        let text = text.trim().trim_end_matches(self.unit);
        // Without a function's arguments to separate, a comma can only be a decimal one.
        let text = if text.contains(char::is_alphabetic) { text.to_owned() } else { text.replace(',', ".") };
        let mut names = |name: &str, arguments: Vec<f64>| match (name, &arguments[..]) {
            ("pi", []) => Some(std::f64::consts::PI),
            ("sqrt", [value]) => Some(value.sqrt()),
            _ => None,
        };
        fasteval::ez_eval(&text, &mut names).ok().filter(|value| value.is_finite())
    }

    fn fit(&self, value: f64) -> f64 {
        let value = if self.is_whole { value.round() } else { value };
        value.clamp(self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX))
    }

    /// How much a point of dragging changes it.
    fn speed(&self, value: f64) -> f64 {
        match (self.min, self.max) {
            _ if self.is_whole || self.unit == "°" => 0.5,
            (Some(min), Some(max)) if max - min <= 10.0 => (max - min) / 200.0,
            _ if self.stripe.is_some() => 0.02,
            _ => (value.abs() * 0.005).max(0.01),
        }
    }

    /// `is_mixed` hides the value, for several objects that differ in it.
    pub fn show(&self, ui: &mut Ui, width: f32, value: f64, is_mixed: bool) -> Option<NumberEdit> {
        let (_, rect) = ui.allocate_space(vec2(width, ROW));
        let id = ui.id().with(self.name);
        let shown = if is_mixed { String::new() } else { show_number(value, 5) };
        let has_focus = ui.memory_mut(|memory| {
            memory.interested_in_focus(id, ui.layer_id());
            memory.has_focus(id)
        });
        let mut draft: Option<String> = ui.data_mut(|data| data.remove_temp(id));
        if has_focus && ui.is_enabled() {
            let mut text = draft.take().unwrap_or_else(|| {
                inputs::select_all(ui, id);
                shown.clone()
            });
            if self.type_into(ui, rect, id, &mut text) {
                ui.data_mut(|data| data.insert_temp(id, text));
                return None;
            }
            draft = Some(text);
        }
        let typed = draft.filter(|text| *text != shown && !ui.input(|input| input.key_pressed(Key::Escape)));
        let typed = typed.and_then(|text| self.evaluate(&text));
        let typed = typed.map(|value| NumberEdit { value: self.fit(value), is_live: false });
        if has_focus { typed } else { self.drag(ui, rect, id, value, is_mixed).or(typed) }
    }

    /// One number for each axis, across the room that is left. Each lane is a value and whether it is mixed.
    pub fn show_lanes(&self, ui: &mut Ui, lanes: &[(f64, bool)]) -> Option<(usize, NumberEdit)> {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = (ui.available_width() + 3.0) / lanes.len() as f32 - 3.0;
        let mut edited = None;
        for (lane, (&(value, is_mixed), axis)) in lanes.iter().zip(["X", "Y", "Z", "W"]).enumerate() {
            let name = format!("{} {axis}", self.name);
            let number = Number { name: &name, stripe: tokens(ui).axes.get(lane).copied(), ..*self };
            edited = number.show(ui, width, value, is_mixed).map(|edit| (lane, edit)).or(edited);
        }
        edited
    }

    /// Whether it still has the keyboard.
    fn type_into(&self, ui: &mut Ui, rect: Rect, id: egui::Id, text: &mut String) -> bool {
        let tokens = tokens(ui);
        let edge =
            if text.is_empty() || self.evaluate(text).is_some() { tokens.accent } else { tokens.error };
        let edit =
            TextEdit::singleline(text).id(id).margin(Margin::symmetric(5, 0)).vertical_align(Align::Center);
        let response = ui.new_child(UiBuilder::new().max_rect(rect)).add_sized(rect.size(), edit);
        ui.painter().rect_stroke(rect, RADIUS, (1.5, edge), StrokeKind::Inside);
        name_control(&response, self.name);
        response.has_focus()
    }

    fn drag(&self, ui: &mut Ui, rect: Rect, id: egui::Id, value: f64, is_mixed: bool) -> Option<NumberEdit> {
        let response =
            ui.interact(rect, id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::ResizeHorizontal);
        let (tokens, painter) = (tokens(ui), ui.painter());
        painter.rect_filled(
            rect,
            RADIUS,
            if response.hovered() || response.dragged() { tokens.hover } else { tokens.field },
        );
        if let Some(color) = self.stripe {
            painter.rect_filled(
                rect.with_max_x(rect.left() + 2.5),
                CornerRadius { nw: 4, sw: 4, ne: 0, se: 0 },
                color,
            );
        }
        let whole_digits =
            show_number(value.trunc(), 0).len() as f32 + f32::from(value < 0.0 && value > -1.0);
        let decimals = ((rect.width() - 14.0) / 7.5 - whole_digits).clamp(0.0, 4.0) as usize;
        let text = if is_mixed { "—".to_owned() } else { show_number(value, decimals) };
        let room = rect.with_min_x(rect.left() + 7.0).with_max_x(rect.right() - 2.0);
        let (used, _) = paint_truncated(painter, room, Align::Min, &text, body_font(), tokens.text);
        let unit_at = used.right() + if self.unit == "°" { 0.0 } else { 3.0 };
        if !is_mixed && room.right() - unit_at > 9.0 * self.unit.chars().count() as f32 {
            paint_truncated(
                painter,
                room.with_min_x(unit_at),
                Align::Min,
                self.unit,
                small_font(),
                tokens.text_faint,
            );
        }
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::labeled(WidgetType::DragValue, ui.is_enabled(), self.name)
        });
        if response.clicked() {
            response.request_focus();
        }

        // The exact value is kept while dragging, or rounding would swallow slow movement.
        let (exact_id, moved) = (id.with("exact"), f64::from(response.drag_delta().x));
        let exact = ui.data_mut(|data| data.remove_temp(exact_id)).unwrap_or(value);
        if !response.dragged() {
            return None;
        }
        let speed = self.speed(exact) * if ui.input(|input| input.modifiers.shift) { 0.1 } else { 1.0 };
        let exact = Number { is_whole: false, ..*self }.fit(exact + moved * speed);
        ui.data_mut(|data| data.insert_temp(exact_id, exact));
        let steps_per_unit = 10_f64.powf(-speed.log10().floor());
        (moved != 0.0).then(|| NumberEdit {
            value: self.fit((exact * steps_per_unit).round() / steps_per_unit),
            is_live: true,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_type_them() {
        let metres = Number { unit: "m", ..Default::default() };
        for (typed, value) in
            [("1 + 2*3", 7.0), ("2,5", 2.5), ("-.5 m", -0.5), ("sqrt(16)/2", 2.0), ("max(1,3)", 3.0)]
        {
            assert_eq!(metres.evaluate(typed), Some(value), "{typed}");
        }
        for typed in ["", "1/0", "two", "1 +", "sqrt(-1)"] {
            assert_eq!(metres.evaluate(typed), None, "{typed}");
        }
    }
}
