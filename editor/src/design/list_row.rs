//! The one row that every list is made of.

use std::ops::Range;

use egui::{
    Align, Align2, Color32, EventFilter, Id, Key, Modifiers, Rect, Response, ScrollArea, Sense, Ui,
    WidgetInfo, WidgetType, pos2, vec2,
};

use super::*;
use crate::language::tr;

const INDENT: f32 = 14.0;

#[derive(Default)]
pub struct ListRow<'a> {
    pub text: &'a str,
    pub icon: &'a str,
    pub icon_color: Option<Color32>,
    pub text_color: Option<Color32>,
    /// Faint text at the right.
    pub detail: &'a str,
    /// In a tree, how deep it is, and whether it is open if it has children.
    pub branch: Option<(usize, Option<bool>)>,
    pub is_selected: bool,
    pub is_draggable: bool,
    /// From the right.
    pub buttons: &'a [RowButton<'a>],
}

pub struct RowButton<'a> {
    pub icon: &'a str,
    pub name: &'a str,
    /// Always shown, in this colour, rather than only while the row is hovered.
    pub lit: Option<Color32>,
}

pub struct RowResponse {
    pub response: Response,
    /// Where its text has room.
    pub text_rect: Rect,
    pub is_toggled: bool,
    pub pressed: Option<usize>,
}

impl ListRow<'_> {
    pub fn show(self, ui: &mut Ui, id: impl std::hash::Hash) -> RowResponse {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        // Not focusable: a list has the keyboard as a whole.
        let sense = if self.is_draggable { Sense::CLICK | Sense::DRAG } else { Sense::CLICK };
        let mut response = ui.interact(rect, ui.id().with(id), sense);
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::SelectableLabel, true, self.is_selected, self.text)
        });
        let (tokens, painter, is_hovered) = (tokens(ui), ui.painter(), response.contains_pointer());
        if self.is_selected || is_hovered {
            painter.rect_filled(rect, 0.0, if self.is_selected { tokens.selected } else { tokens.field });
        }
        let square = |left: f32| Rect::from_min_size(pos2(left, rect.top()), vec2(20.0, ROW));
        let part = |left: f32, icon: &str, name: &str, color: Color32| {
            let part = ui.interact(square(left), response.id.with(icon), Sense::CLICK);
            part.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
            let color = if part.hovered() { tokens.text } else { color };
            painter.text(part.rect.center(), Align2::CENTER_CENTER, icon, icon_font(14.0), color);
            part
        };

        let (mut left, mut right, mut is_toggled, mut pressed) =
            (rect.left() + 6.0, rect.right() - PAD, false, None);
        if let Some((depth, is_open)) = self.branch {
            left += (depth as f32 * INDENT).min(rect.width() * 0.6) + 12.0;
            if let Some(is_open) = is_open {
                let (icon, name) = match is_open {
                    true => (icons::CARET_DOWN, tr!("Collapse {name}", name = self.text)),
                    false => (icons::CARET_RIGHT, tr!("Expand {name}", name = self.text)),
                };
                is_toggled = part(left - 17.0, icon, &name, tokens.text_faint).clicked();
            }
        }
        if !self.icon.is_empty() {
            let color = self.icon_color.unwrap_or(tokens.text_soft);
            painter.text(square(left).center(), Align2::CENTER_CENTER, self.icon, icon_font(15.0), color);
            left += 20.0;
        }
        for (index, button) in
            self.buttons.iter().enumerate().filter(|(_, it)| is_hovered || it.lit.is_some())
        {
            right -= 20.0;
            let color = button.lit.unwrap_or(tokens.text_faint);
            if part(right, button.icon, button.name, color).on_hover_text(button.name).clicked() {
                pressed = Some(index);
            }
        }
        let mut text_rect = Rect::from_x_y_ranges(left + GAP..=right, rect.y_range());
        if !self.detail.is_empty() {
            let room = text_rect.with_min_x(text_rect.center().x);
            let (used, _) =
                paint_truncated(painter, room, Align::Max, self.detail, small_font(), tokens.text_faint);
            text_rect.max.x = used.left() - PAD;
        }
        let color = self.text_color.unwrap_or(tokens.text);
        if paint_truncated(painter, text_rect, Align::Min, self.text, body_font(), color).1 {
            response = response.on_hover_text(self.text);
        }
        RowResponse { response, text_rect, is_toggled, pressed }
    }
}

/// A scrolling list that builds only the rows in view, and brings `reveal` into it.
pub fn virtual_rows(
    ui: &mut Ui,
    count: usize,
    reveal: Option<usize>,
    rows: impl FnOnce(&mut Ui, Range<usize>),
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (mut area, height) = (ScrollArea::vertical().auto_shrink(false), ui.available_height());
    let remembered = ui.id().with("scroll offset");
    if let Some(top) = reveal.map(|row| row as f32 * ROW) {
        let offset: f32 = ui.data(|data| data.get_temp(remembered)).unwrap_or_default();
        area = area.vertical_scroll_offset(offset.max(top + ROW - height).min(top));
    }
    let offset = area.show_rows(ui, ROW, count, rows).state.offset.y;
    ui.data_mut(|data| data.insert_temp(remembered, offset));
}

#[derive(Clone, Copy, PartialEq)]
pub enum ListKey {
    Up,
    Down,
    Left,
    Right,
    Enter,
}

impl ListKey {
    /// The row that the key leads to from `row`, in a list of `count`.
    pub fn step(self, row: Option<usize>, count: usize) -> Option<usize> {
        let last = count.checked_sub(1)?;
        match self {
            ListKey::Up => Some(row.map_or(last, |row| row.saturating_sub(1).min(last))),
            ListKey::Down => Some(row.map_or(0, |row| (row + 1).min(last))),
            _ => None,
        }
    }
}

pub fn list_has_keyboard(ui: &Ui, name: &str) -> bool {
    ui.memory(|memory| memory.has_focus(Id::new(("list", name))))
}

/// Lets the list that fills the rest of `ui` have the keyboard, from a click in it or from Tab.
pub fn list_keys(ui: &mut Ui, name: &str) -> Option<ListKey> {
    let (rect, id) = (ui.available_rect_before_wrap(), Id::new(("list", name)));
    let list = ui.interact(rect, id, Sense::focusable_noninteractive());
    list.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    let is_clicked = ui.input(|input| input.pointer.primary_clicked()) && ui.rect_contains_pointer(rect);
    if is_clicked && !ui.text_edit_focused() {
        list.request_focus();
    }
    if !list.has_focus() {
        return None;
    }
    let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
    let keys = [
        (Key::ArrowUp, ListKey::Up),
        (Key::ArrowDown, ListKey::Down),
        (Key::ArrowLeft, ListKey::Left),
        (Key::ArrowRight, ListKey::Right),
        (Key::Enter, ListKey::Enter),
    ];
    keys.into_iter()
        .find(|(key, _)| ui.input_mut(|input| input.consume_key(Modifiers::NONE, *key)))
        .map(|(_, key)| key)
}
