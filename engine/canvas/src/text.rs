//! Shapes a text and lays it out as pieces.

use cosmic_text::{Align, Attrs, Buffer, CacheKey, CacheKeyFlags, Family, Metrics, Shaping, Weight, Wrap};
use diorama_assets::Assets;
use diorama_components::{Text, TextAlign, VerticalAlign};
use diorama_draw::Quad;
use diorama_tiles::Rect;
use glam::Vec2;

use crate::{
    drawing::{Drawing, Paint, Piece},
    fonts::{Font, Fonts},
};

/// Smooth letters are drawn once at this size, in pixels, and scaled.
const DRAWN_SIZE: f32 = 64.0;
const LARGEST_PIXELATED: f32 = 256.0;
/// What follows is left out.
const MOST_LETTERS: usize = 20_000;
/// Of an underline, and of what a second stroke adds to a font with no bold, in font sizes.
const STROKE: f32 = 1.0 / 16.0;

pub(crate) fn lay_out(text: &Text, fonts: &mut Fonts, assets: &Assets) -> Drawing {
    let (font, pages) = fonts.get(&text.font, assets);
    let (size, pixels_per_unit) = (text.font_size.clamp(1.0, 4096.0), assets.pixels_per_unit());
    let [left, top, right, bottom] = text.margins.map(|side| side.max(0.0));
    let (margins, given) = (Vec2::new(left + right, top + bottom), text.size * pixels_per_unit);
    let (buffer, content) = shape(text, font, size, (given.x > 0.0).then(|| (given.x - margins.x).max(0.0)));

    let whole = Vec2::select(given.cmpgt(Vec2::ZERO), given, content + margins);
    let spare = whole - margins - content;
    let down = match text.vertical_align {
        VerticalAlign::Top => 0.0,
        VerticalAlign::Center => 0.5,
        VerticalAlign::Bottom => 1.0,
    };
    let rect = Rect::about(text.pivot, whole / pixels_per_unit);
    // Only a side that was given cuts letters off.
    let reach = Vec2::select(given.cmpgt(Vec2::ZERO), Vec2::ZERO, Vec2::splat(1e9));
    let bounds = Rect { min: rect.min - reach, max: rect.max + reach };
    let snap = |point: Vec2| if text.pixelated { point.round() } else { point };
    let place = |corner: Vec2, size: Vec2| {
        let corner = snap(
            corner + Vec2::new(left, top + spare.y * down)
                - Vec2::new(text.pivot.x, 1.0 - text.pivot.y) * whole,
        );
        Rect::at(Vec2::new(corner.x, -corner.y - size.y) / pixels_per_unit, size / pixels_per_unit)
    };

    let mut drawing = Drawing { rect, facing: text.facing, ..Drawing::default() };
    let ink = text.color.to_linear();
    let drawn_size = if text.pixelated { size.round().min(LARGEST_PIXELATED) } else { DRAWN_SIZE };
    let stroke = if text.pixelated { (size * STROKE).round().max(1.0) } else { size * STROKE };
    let strokes: &[f32] = if text.bold && !font.is_built_in { &[0.0, 1.0] } else { &[0.0] };
    let mut style = if text.pixelated { CacheKeyFlags::empty() } else { CacheKeyFlags::DISABLE_HINTING };
    style.set(CacheKeyFlags::FAKE_ITALIC, text.italic);
    for line in buffer.layout_runs().filter(|_| text.visible) {
        for letter in line.glyphs {
            let (key, ..) = CacheKey::new(
                letter.font_id,
                letter.glyph_id,
                drawn_size,
                (0.0, 0.0),
                letter.font_weight,
                style,
            );
            let Some(glyph) = pages.glyph(font, key, text.pixelated) else { continue };
            let origin =
                Vec2::new(letter.x + letter.x_offset * size, line.line_y + letter.y - letter.y_offset * size);
            let color = if glyph.has_colors { [1.0, 1.0, 1.0, ink[3]] } else { ink };
            let flags = if glyph.has_colors || text.pixelated { 0 } else { Quad::GLYPH };
            for shift in strokes {
                let corner = origin + glyph.offset * size / drawn_size + Vec2::X * shift * stroke;
                let rect = place(corner, glyph.source.size() * size / drawn_size);
                drawing.pieces.extend(
                    Piece { paint: Paint::Page(glyph.page), rect, source: glyph.source, color, flags }
                        .clipped(bounds),
                );
            }
        }
        if let Some(start) =
            line.glyphs.iter().map(|letter| letter.x).reduce(f32::min).filter(|_| text.underline)
        {
            let rect =
                place(Vec2::new(start, line.line_y + 1.5 * stroke), snap(Vec2::new(line.line_w, stroke)));
            drawing.pieces.extend(Piece::plain(rect, ink).clipped(bounds));
        }
    }
    drawing
}

/// The lines, aligned within `width` or else within the longest of them, and the size that they need.
pub(crate) fn shape(text: &Text, font: &mut Font, size: f32, width: Option<f32>) -> (Buffer, Vec2) {
    let Font { system, face, is_built_in, .. } = font;
    let family = face.families.first().map_or(Family::SansSerif, |(name, _)| Family::Name(name));
    let weight = if text.bold && *is_built_in { Weight::BOLD } else { face.weight };
    let attributes = Attrs::new().family(family).weight(weight).style(face.style).stretch(face.stretch);
    let align = match text.align {
        TextAlign::Left => Align::Left,
        TextAlign::Center => Align::Center,
        TextAlign::Right => Align::Right,
        TextAlign::Justify => Align::Justified,
    };
    let mut buffer = Buffer::new_empty(Metrics::relative(size, text.line_height.clamp(0.1, 10.0)));
    buffer.set_wrap(system, if text.wrap && width.is_some() { Wrap::WordOrGlyph } else { Wrap::None });
    buffer.set_size(system, width, None);
    let words: String = text.text.chars().take(MOST_LETTERS).collect();
    buffer.set_text(system, &words, &attributes, Shaping::Advanced, Some(align));
    let ends = buffer.layout_runs().map(|line| Vec2::new(line.line_w, line.line_top + line.line_height));
    let content = ends.fold(Vec2::ZERO, Vec2::max);
    if width.is_none() {
        buffer.set_size(system, Some(content.x), None);
    }
    (buffer, content)
}
