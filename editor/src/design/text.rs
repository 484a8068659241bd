//! Typefaces, icons and the few kinds of text.

use std::sync::{Arc, LazyLock};

use egui::{
    Align, Align2, Color32, FontFamily, FontId, Painter, Pos2, Rect, RichText, TextFormat, Ui,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::*;

static STRONG: LazyLock<Arc<str>> = LazyLock::new(|| "strong".into());
static ICONS: LazyLock<Arc<str>> = LazyLock::new(|| "icons".into());

pub fn body_font() -> FontId {
    FontId::proportional(13.0)
}

pub fn small_font() -> FontId {
    FontId::proportional(11.5)
}

pub fn strong_font() -> FontId {
    FontId::new(13.0, FontFamily::Name(STRONG.clone()))
}

pub fn title_font() -> FontId {
    FontId { size: 17.0, ..strong_font() }
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICONS.clone()))
}

/// The icon with a Phosphor name such as `video-camera`.
pub fn icon_named(name: &str) -> &'static str {
    let constant = name.to_uppercase().replace('-', "_");
    icons::ICONS.iter().find(|(known, _)| *known == constant).map_or(icons::PUZZLE_PIECE, |(_, icon)| icon)
}

/// "Base color" for `base_color`, and "Rigid body" for `RigidBody`, in the user's language.
pub fn sentence(name: &str) -> String {
    let mut words = String::new();
    for (index, letter) in name.trim_end_matches("_degrees").chars().enumerate() {
        match letter {
            _ if index == 0 => words.extend(letter.to_uppercase()),
            '_' => words.push(' '),
            _ if letter.is_uppercase() => words.extend([' ', letter.to_ascii_lowercase()]),
            _ => words.push(letter),
        }
    }
    crate::language::translate(
        &words
            .replace("2 d", " 2D")
            .replace("Fov", "Field of view")
            .replace("color", "colour")
            .replace("Color", "Colour"),
    )
}

/// An icon and a text as one label, in the colour of whatever widget shows it.
pub fn with_icon(icon: &str, text: &str) -> LayoutJob {
    let format = |font_id| TextFormat {
        font_id,
        valign: Align::Center,
        color: Color32::PLACEHOLDER,
        ..Default::default()
    };
    let mut job = LayoutJob::default();
    job.append(icon, 0.0, format(icon_font(14.0)));
    job.append(text, 6.0, format(body_font()));
    job
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(strong_font()));
}

pub fn caption(ui: &mut Ui, text: &str) -> egui::Response {
    ui.label(RichText::new(text).font(small_font()).color(tokens(ui).text_faint))
}

/// Wrapped text beside the icon of its level.
pub fn message(ui: &mut Ui, level: diorama_diagnostics::Level, text: &str) {
    let (icon, color) = tokens(ui).of_level(level);
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(18.0, 16.0), egui::Sense::hover());
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, icon, icon_font(15.0), color);
        ui.add(egui::Label::new(text).wrap());
    });
}

/// What an empty panel shows: what to do next.
pub fn empty_state(ui: &mut Ui, icon: &str, advice: &str) {
    let color = tokens(ui).text_faint;
    ui.add_space((ui.available_height() * 0.4 - 40.0).clamp(PAD, 120.0));
    egui::Frame::new().inner_margin(vec2(WIDE, 0.0)).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(32.0, 32.0), egui::Sense::hover());
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, icon_font(26.0), color);
            ui.add(egui::Label::new(RichText::new(advice).color(color)).wrap());
        })
    });
}

/// One line within `rect`, cut short with an ellipsis. Gives where it went, and whether it was cut.
pub fn paint_truncated(
    painter: &Painter,
    rect: Rect,
    align: Align,
    text: &str,
    font: FontId,
    color: Color32,
) -> (Rect, bool) {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = painter.layout_job(job);
    let (place, is_cut) =
        (Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect), galley.elided);
    painter.galley(place.min, galley, color);
    (place, is_cut)
}

/// A short text on its own background, readable over any picture.
pub fn paint_chip(painter: &Painter, at: Pos2, anchor: Align2, text: &str) {
    let tokens = tokens(painter.ctx());
    let galley =
        painter.layout(text.to_owned(), small_font(), tokens.text, painter.clip_rect().width() - 2.0 * WIDE);
    let rect = anchor.anchor_size(at, galley.size() + vec2(12.0, 6.0));
    painter.rect_filled(rect, RADIUS, tokens.panel.gamma_multiply(0.9));
    painter.galley(rect.min + vec2(6.0, 3.0), galley, tokens.text);
}
