//! Draws a terminal's cells.

use diorama_terminal::{Cell, Color, CursorStyle, Emulator, Place};
use egui::{
    Color32, FontId, Painter, StrokeKind, TextFormat, Ui, Vec2, emath::GuiRounding, text::LayoutJob, vec2,
};

use super::tab::Grid;
use crate::design::{Tokens, tokens};

const DARK: [u32; 16] = [
    0x30333a, 0xf0596a, 0x86cf4a, 0xf2b84b, 0x4d9bff, 0xc582f0, 0x45c4cf, 0xc9cdd5, 0x7d8390, 0xff8590,
    0xa5e36f, 0xffd27a, 0x82b8ff, 0xdba8fa, 0x7be0e8, 0xffffff,
];
const LIGHT: [u32; 16] = [
    0x1b1d22, 0xc8242f, 0x2f7d14, 0x8f5f00, 0x1f63c4, 0x8e3dbb, 0x0b7a85, 0x8d929c, 0x5d636e, 0xdd3b4e,
    0x3f941c, 0xa87500, 0x2578e8, 0xa352d1, 0x11929e, 0xb4b9c2,
];

#[derive(Clone, Copy, PartialEq)]
struct Look {
    text: Color32,
    fill: Option<Color32>,
    is_bold: bool,
    is_italic: bool,
    is_underlined: bool,
}

fn font() -> FontId {
    FontId::monospace(13.0)
}

/// Whole pixels, so that fills and drawn lines meet.
pub fn cell_size(ui: &Ui) -> Vec2 {
    let size = ui.fonts_mut(|fonts| vec2(fonts.glyph_width(&font(), 'M'), fonts.row_height(&font())));
    size.round_to_pixels(ui.pixels_per_point())
}

fn color(color: Color, tokens: &Tokens) -> Option<Color32> {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    Some(match color {
        Color::Default => return None,
        Color::Idx(index @ ..16) => {
            let [_, red, green, blue] =
                if tokens.is_dark { DARK } else { LIGHT }[usize::from(index)].to_be_bytes();
            Color32::from_rgb(red, green, blue)
        }
        Color::Idx(index @ ..232) => {
            Color32::from_rgb(level((index - 16) / 36), level((index - 16) / 6 % 6), level((index - 16) % 6))
        }
        Color::Idx(index) => Color32::from_gray(8 + 10 * (index - 232)),
        Color::Rgb(red, green, blue) => Color32::from_rgb(red, green, blue),
    })
}

impl Look {
    fn of(cell: &Cell, tokens: &Tokens) -> Look {
        let (text, fill) =
            (color(cell.fgcolor(), tokens).unwrap_or(tokens.text), color(cell.bgcolor(), tokens));
        let (text, fill) =
            if cell.inverse() { (fill.unwrap_or(tokens.panel), Some(text)) } else { (text, fill) };
        let text = if cell.dim() { text.gamma_multiply(0.6) } else { text };
        Look { text, fill, is_bold: cell.bold(), is_italic: cell.italic(), is_underlined: cell.underline() }
    }
}

pub fn paint(
    painter: &Painter,
    emulator: &mut Emulator,
    grid: Grid,
    selection: Option<[Place; 2]>,
    has_keyboard: bool,
) {
    let tokens = tokens(painter.ctx());
    emulator.colors = [tokens.text, tokens.panel].map(|color| [color.r(), color.g(), color.b()]);
    let screen = emulator.screen();
    for row in 0..grid.size.rows {
        let line = emulator.top_line() + usize::from(row);
        let is_selected =
            |column| selection.is_some_and(|[a, b]| (a.min(b)..a.max(b)).contains(&Place { line, column }));
        let cells = (0..grid.size.columns).filter_map(|column| Some((column, screen.cell(row, column)?)));
        for (column, cell) in cells.filter(|(_, cell)| !cell.is_wide_continuation()) {
            let (look, rect) =
                (Look::of(cell, &tokens), grid.rect(row, column..column + 1 + u16::from(cell.is_wide())));
            let look = if is_selected(column) {
                Look { text: tokens.text, fill: Some(tokens.selected), ..look }
            } else {
                look
            };
            if let Some(fill) = look.fill {
                painter.rect_filled(rect, 0.0, fill);
            }
            if look.is_underlined {
                painter.hline(rect.x_range(), rect.bottom() - 1.5, (1.0, look.text));
            }
            if let Some(pattern @ '\u{2800}'..='\u{28ff}') = cell.contents().chars().next() {
                paint_dots(painter, rect, pattern as u8, look.text);
            } else if !cell.contents().trim().is_empty() {
                paint_glyph(painter, rect.min, cell.contents(), look);
            }
        }
    }

    let (row, column) = screen.cursor_position();
    let (row, column) = (
        row.saturating_add(screen.scrollback().min(u16::MAX.into()) as u16),
        column.min(grid.size.columns - 1),
    );
    if screen.hide_cursor() || row >= grid.size.rows {
        return;
    }
    let rect = grid.rect(row, column..column + 1);
    match screen.cursor_style() {
        _ if !has_keyboard => painter.rect_stroke(rect, 0.0, (1.0, tokens.text_faint), StrokeKind::Inside),
        CursorStyle::BlinkVerticalBar | CursorStyle::SteadyVerticalBar => {
            painter.rect_filled(rect.with_max_x(rect.left() + 2.0), 0.0, tokens.accent)
        }
        CursorStyle::BlinkUnderline | CursorStyle::SteadyUnderline => {
            painter.rect_filled(rect.with_min_y(rect.bottom() - 2.0), 0.0, tokens.accent)
        }
        _ => painter.rect_filled(rect, 0.0, tokens.accent.gamma_multiply(0.6)),
    };
}

/// Braille, which spinners and graphs are made of, and which the typeface lacks.
fn paint_dots(painter: &Painter, cell: egui::Rect, bits: u8, color: Color32) {
    const COLUMN_AND_ROW: [(u8, u8); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let step = cell.size() / vec2(2.0, 4.0);
    for (_, (column, row)) in COLUMN_AND_ROW.into_iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1) {
        let middle = cell.min + vec2(f32::from(column) + 0.5, f32::from(row) + 0.5) * step;
        painter.circle_filled(middle, step.min_elem() * 0.33, color);
    }
}

/// A cell at a time, so that no glyph can push the next off the grid. egui caches each one's layout.
fn paint_glyph(painter: &Painter, at: egui::Pos2, text: &str, look: Look) {
    let format = TextFormat {
        font_id: font(),
        color: Color32::PLACEHOLDER,
        italics: look.is_italic,
        ..Default::default()
    };
    let galley = painter.layout_job(LayoutJob::single_section(text.to_owned(), format));
    // The typeface has one weight, so bold is drawn twice.
    if look.is_bold {
        painter.galley(
            at + vec2(1.0 / painter.pixels_per_point(), 0.0),
            galley.clone(),
            look.text.gamma_multiply(0.7),
        );
    }
    painter.galley(at, galley, look.text);
}
