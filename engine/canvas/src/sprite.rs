//! Lays a sprite out as pieces.

use diorama_assets::Assets;
use diorama_components::{Blend, Sprite, SpriteAnimation, SpriteMode};
use diorama_draw::Quad;
use diorama_tiles::{Atlases, Frame, Rect};
use glam::Vec2;

use crate::drawing::{Drawing, Paint, Piece, image_of};

/// A filled sprite ends after this many repeats.
const MOST_REPEATS: usize = 65_536;
const OUTLINE_COLOR: [f32; 4] = [1.0, 0.0, 1.0, 1.0];

pub(crate) fn lay_out(
    sprite: &Sprite,
    animation: Option<&SpriteAnimation>,
    atlases: &mut Atlases,
    assets: &Assets,
) -> Drawing {
    let (id, pixel) = (atlases.shown_frame(sprite, animation, assets), assets.pixels_per_unit().recip());
    let rect = atlases.sprite_rect(sprite, id, assets);
    let flash =
        if sprite.flash > 0.0 { sprite.flash_color.0.map(|it| (it * 255.0).round() as u8) } else { [0; 4] };
    let mut drawing = Drawing {
        rect,
        facing: sprite.facing,
        angle: sprite.angle.to_radians(),
        flash,
        ..Drawing::default()
    };
    if !sprite.visible {
        return drawing;
    }
    let pieces = &mut drawing.pieces;
    pieces.extend(sprite.background.map(|color| Piece::plain(rect, color.to_linear())));
    let (first, tint) = (pieces.len(), sprite.tint.to_linear());
    match (atlases.sprite_frame(sprite, id, assets), sprite.mode) {
        (None, _) => pieces.push(Piece::plain(rect, tint)),
        (Some(frame), SpriteMode::Fitted) => pieces.extend(stretched(frame, rect, tint)),
        (Some(frame), SpriteMode::Natural) => {
            pieces.extend(stretched(frame, Rect::about(sprite.pivot, frame.size * pixel), tint))
        }
        (Some(frame), SpriteMode::NineSlice) => {
            pieces.extend(nine_slices(frame, rect, sprite.slices, pixel, tint))
        }
        (Some(frame), SpriteMode::Filled) => {
            pieces.extend(
                cells(rect, frame.size * pixel)
                    .filter_map(|cell| stretched(frame, cell, tint)?.clipped(rect)),
            );
        }
        (Some(frame), SpriteMode::Tiled) => {
            for (cell, &id) in cells(rect, frame.size * pixel).zip(&sprite.tiles) {
                let frame = atlases.sprite_frame(sprite, id, assets);
                pieces.extend(frame.and_then(|frame| stretched(frame, cell, tint)?.clipped(rect)));
            }
        }
    }
    for piece in &mut pieces[first..] {
        piece.flags |= if sprite.blend == Blend::Additive { Quad::ADDITIVE } else { 0 };
        for axis in (0..2).filter(|&axis| [sprite.flip_x, sprite.flip_y][axis]) {
            let twice_middle = rect.min[axis] + rect.max[axis];
            piece.rect.min[axis] = twice_middle - piece.rect.min[axis];
            piece.rect.max[axis] = twice_middle - piece.rect.max[axis];
        }
    }
    pieces.extend(
        sprite
            .border
            .into_iter()
            .flat_map(|color| border(rect, sprite.border_width * pixel, color.to_linear())),
    );
    if sprite.outline {
        pieces.extend(border(rect, pixel, OUTLINE_COLOR));
    }
    drawing
}

/// The whole frame over `rect`. What was trimmed from it stays empty.
fn stretched(frame: Frame<'_>, rect: Rect, color: [f32; 4]) -> Option<Piece> {
    let scale = rect.size() / frame.size;
    let (before, after) = (frame.inset * scale, (frame.size - frame.inset - frame.source.size()) * scale);
    let rect =
        Rect { min: rect.min + Vec2::new(before.x, after.y), max: rect.max - Vec2::new(after.x, before.y) };
    (rect.has_area() && frame.source.has_area()).then(|| Piece {
        paint: Paint::Image(image_of(frame.picture)),
        rect,
        source: frame.source,
        color,
        flags: 0,
    })
}

/// From the top left, row by row. The last of a row or column may overflow.
fn cells(rect: Rect, size: Vec2) -> impl Iterator<Item = Rect> {
    let count = (rect.size() / size - 1e-4).ceil().min(Vec2::splat(MOST_REPEATS as f32)).as_uvec2();
    let corner =
        move |x: u32, y: u32| Vec2::new(rect.min.x + x as f32 * size.x, rect.max.y - y as f32 * size.y);
    let row = move |y| (0..count.x).map(move |x| Rect { min: corner(x, y + 1), max: corner(x + 1, y) });
    (0..count.y).flat_map(row).take(MOST_REPEATS)
}

fn nine_slices(
    frame: Frame<'_>,
    rect: Rect,
    slices: [f32; 4],
    pixel: f32,
    color: [f32; 4],
) -> impl Iterator<Item = Piece> {
    // The four cuts along one axis, in the frame and in the rectangle. Edges shrink where they would not fit.
    let cuts = |before: f32, after: f32, pixels: f32, from: f32, to: f32| {
        let before = before.clamp(0.0, pixels);
        let after = after.clamp(0.0, pixels - before);
        let scale = pixel.min((to - from).abs() / (before + after).max(1e-6)).copysign(to - from);
        ([0.0, before, pixels - after, pixels], [from, from + before * scale, to - after * scale, to])
    };
    let (us, xs) = cuts(slices[0], slices[2], frame.size.x, rect.min.x, rect.max.x);
    let (vs, ys) = cuts(slices[1], slices[3], frame.size.y, rect.max.y, rect.min.y);
    (0..9).filter_map(move |index| {
        let (x, y) = (index % 3, index / 3);
        let part = frame.cut([us[x], vs[y], us[x + 1] - us[x], vs[y + 1] - vs[y]]);
        stretched(part, Rect { min: Vec2::new(xs[x], ys[y + 1]), max: Vec2::new(xs[x + 1], ys[y]) }, color)
    })
}

/// Four strips that do not overlap.
fn border(Rect { min, max }: Rect, width: f32, color: [f32; 4]) -> [Piece; 4] {
    let width = Vec2::splat(width.max(0.0)).min((max - min) / 2.0);
    let (low, high) = (min + width, max - width);
    [
        (min, max.with_y(low.y)),
        (min.with_y(high.y), max),
        (min.with_y(low.y), low.with_y(high.y)),
        (high.with_y(low.y), max.with_y(high.y)),
    ]
    .map(|(min, max)| Piece::plain(Rect { min, max }, color))
}
