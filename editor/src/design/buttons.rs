//! Buttons, which are quiet until hovered, and the rows of menus.

use egui::{
    Align, Align2, Button, Popup, PopupCloseBehavior, Response, RichText, Sense, StrokeKind, Ui, WidgetInfo,
    WidgetType, containers::menu::SubMenu, pos2, vec2,
};

use super::*;

pub fn button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(text).min_size(vec2(64.0, ROW)))
}

/// The one button of a dialog or a page that does what it is for.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let tokens = tokens(ui);
    let text = RichText::new(text).font(strong_font()).color(tokens.on_accent);
    ui.add(Button::new(text).fill(tokens.accent).min_size(vec2(64.0, ROW)))
}

/// `name` is its tooltip and what a screen reader says.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ROW, ROW), Sense::click());
    let tokens = tokens(ui);
    if is_on || response.hovered() {
        ui.painter().rect_filled(rect, RADIUS, if is_on { tokens.selected } else { tokens.hover });
    }
    if response.has_focus() {
        ui.painter().rect_stroke(rect, RADIUS, (1.0, tokens.accent), StrokeKind::Inside);
    }
    let color = if is_on || response.hovered() { tokens.text } else { tokens.text_soft };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, icon_font(16.0), color);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), is_on, name));
    response.on_hover_text(name).on_disabled_hover_text(name)
}

/// An icon button whose menu stays open until a [`MenuItem`] in it is chosen.
pub fn icon_menu(ui: &mut Ui, icon: &str, name: &str, content: impl FnOnce(&mut Ui)) {
    let response = icon_button(ui, icon, name, false);
    Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(content);
}

/// Mutually exclusive choices side by side. Gives the one that was clicked.
pub fn segments(ui: &mut Ui, titles: &[String], current: usize) -> Option<usize> {
    let tokens = tokens(ui);
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (index, title) in titles.iter().enumerate() {
            let (fill, color) = if index == current {
                (tokens.selected, tokens.text)
            } else {
                (tokens.field, tokens.text_soft)
            };
            if ui.add(Button::new(RichText::new(title).color(color)).fill(fill)).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
}

#[derive(Default)]
pub struct MenuItem<'a> {
    pub icon: &'a str,
    pub title: &'a str,
    pub shortcut: &'a str,
    pub is_checked: bool,
}

impl<'a> MenuItem<'a> {
    pub fn new(icon: &'a str, title: &'a str) -> Self {
        MenuItem { icon, title, ..Default::default() }
    }

    /// Whether it was chosen, which closes the menu.
    pub fn show(self, ui: &mut Ui) -> bool {
        self.show_with_tip(ui, "")
    }

    pub fn show_with_tip(self, ui: &mut Ui, tip: &str) -> bool {
        let row = self.row(ui);
        let is_chosen = if tip.is_empty() { row } else { row.on_hover_text(tip) }.clicked();
        if is_chosen {
            ui.close();
        }
        is_chosen
    }

    fn row(self, ui: &mut Ui) -> Response {
        let tokens = tokens(ui);
        let width_of =
            |text: &str| ui.painter().layout_no_wrap(text.to_owned(), body_font(), tokens.text).size().x;
        let width = width_of(self.title).min(360.0) + width_of(self.shortcut) + 3.0 * ROW;
        ui.spacing_mut().item_spacing.y = 0.0;
        let (rect, response) = ui.allocate_at_least(vec2(width.max(150.0), ROW), Sense::click());
        let painter = ui.painter();
        if response.hovered() || response.has_focus() {
            painter.rect_filled(rect, RADIUS, tokens.hover);
        }
        let (icon, color) =
            if self.is_checked { (icons::CHECK, tokens.accent) } else { (self.icon, tokens.text_soft) };
        painter.text(
            rect.left_center() + vec2(14.0, 0.0),
            Align2::CENTER_CENTER,
            icon,
            icon_font(15.0),
            color,
        );
        let inner = rect.with_min_x(rect.left() + 30.0).with_max_x(rect.right() - PAD);
        paint_truncated(painter, inner, Align::Min, self.title, body_font(), tokens.text);
        paint_truncated(painter, inner, Align::Max, self.shortcut, small_font(), tokens.text_faint);
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), self.is_checked, self.title)
        });
        response
    }
}

pub fn submenu(ui: &mut Ui, icon: &str, title: &str, content: impl FnOnce(&mut Ui)) {
    let response = MenuItem::new(icon, title).row(ui);
    let at = pos2(response.rect.right() - 12.0, response.rect.center().y);
    ui.painter().text(at, Align2::CENTER_CENTER, icons::CARET_RIGHT, icon_font(11.0), tokens(ui).text_faint);
    SubMenu::new().show(ui, &response, content);
}

pub fn menu_separator(ui: &mut Ui) {
    let (rect, _) = ui.allocate_at_least(vec2(ROW, PAD + 1.0), Sense::hover());
    ui.painter().hline(rect.x_range(), rect.center().y, (1.0, tokens(ui).border));
}
