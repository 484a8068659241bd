//! Text and sprites in pixels of the screen, with Y down, for interfaces. Letters are drawn at their very size.

use cosmic_text::CacheKeyFlags;
use diorama_assets::Assets;
use diorama_components::{Sprite, Text};
use diorama_draw::Image;
use diorama_tiles::{Atlases, Rect};
use glam::Vec2;

use crate::{drawing::Paint, fonts::Fonts, sprite, text};

/// Larger letters are scaled up from this size.
const LARGEST_DRAWN: f32 = 256.0;
/// Each size of letter fills pages, so a window that is being resized would never stop filling them.
const MOST_PAGES: usize = 24;

#[derive(Default)]
pub struct Stamps {
    atlases: Atlases,
    fonts: Fonts,
}

/// A letter, or a piece of a sprite.
#[derive(Clone)]
pub struct Stamp {
    pub rect: Rect,
    pub source: Rect,
    /// For a letter that keeps its own, as an emoji does.
    pub has_colors: bool,
    paint: Paint,
}

pub struct Lines {
    pub size: Vec2,
    pub letters: Vec<Stamp>,
    /// Where a caret can stand in the first line: a byte of the text, and how far that is from the left.
    pub stops: Vec<(usize, f32)>,
}

impl Stamps {
    /// Says whether the stamps that it has handed out must be made again.
    pub fn drop_if_stale(&mut self, assets: &Assets) -> bool {
        let is_stale = self.atlases.drop_if_stale(assets) || self.fonts.page_count() > MOST_PAGES;
        if is_stale {
            self.fonts = Fonts::default();
        }
        is_stale
    }

    /// Ask only once every text is laid out: a page of letters is copied if it grows while it is held.
    pub fn image<'a>(&'a self, stamp: &'a Stamp) -> Option<&'a Image> {
        match &stamp.paint {
            Paint::Plain => None,
            Paint::Image(image) => Some(image),
            Paint::Page(page) => Some(self.fonts.page(*page)),
        }
    }

    /// The words, font, style and alignment of `text`, broken to fit `width`.
    pub fn lines(&mut self, text: &Text, width: Option<f32>, assets: &Assets) -> Lines {
        let (font, pages) = self.fonts.get(&text.font, assets);
        let font_size = text.font_size.clamp(1.0, 4096.0);
        let (buffer, size) = text::shape(text, font, font_size, width);
        let growth = (font_size / LARGEST_DRAWN).max(1.0);
        let mut lines = Lines { size: size.ceil(), letters: Vec::new(), stops: vec![(0, 0.0)] };
        let strokes = if text.bold && !font.is_built_in { (font_size / 24.0).ceil() as u32 + 1 } else { 1 };
        for (row, line) in buffer.layout_runs().enumerate() {
            for letter in line.glyphs {
                lines.stops.extend((row == 0).then_some((letter.end, letter.x + letter.w)));
                let mut placed = letter.physical((0.0, line.line_y.round() / growth), growth.recip());
                placed.cache_key.flags.set(CacheKeyFlags::FAKE_ITALIC, text.italic);
                let Some(glyph) = pages.glyph(font, placed.cache_key, false) else { continue };
                let corner = (Vec2::new(placed.x as f32, placed.y as f32) + glyph.offset) * growth;
                lines.letters.extend((0..strokes).map(|stroke| Stamp {
                    rect: Rect::at(corner + Vec2::X * stroke as f32, glyph.source.size() * growth),
                    source: glyph.source,
                    has_colors: glyph.has_colors,
                    paint: Paint::Page(glyph.page),
                }));
            }
        }
        lines
    }

    /// The size of a sprite's frame in its own pixels, if it has a picture.
    pub fn natural_size(&mut self, sprite: &Sprite, assets: &Assets) -> Option<Vec2> {
        Some(self.atlases.sprite_frame(sprite, sprite.frame, assets)?.size)
    }

    /// The sprite over `rect`, with each pixel of its slices and repeats `scale` pixels wide.
    pub fn sprite(&mut self, sprite: Sprite, rect: Rect, scale: f32, assets: &Assets) -> Vec<Stamp> {
        let pixels_per_unit = assets.pixels_per_unit() * scale;
        let sprite = Sprite { size: Some(rect.size() / pixels_per_unit), pivot: Vec2::Y, ..sprite };
        let pieces = sprite::lay_out(&sprite, None, &mut self.atlases, assets).pieces.into_iter();
        let place = |point: Vec2| (rect.min + point * Vec2::new(1.0, -1.0) * pixels_per_unit).round();
        pieces
            .map(|piece| Stamp {
                rect: Rect::around([piece.rect.min, piece.rect.max].map(place)),
                source: piece.source,
                has_colors: true,
                paint: piece.paint,
            })
            .collect()
    }
}
