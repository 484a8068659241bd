//! Which pieces of a terrain to draw. A piece of level N has 32 × 32 quads, each 2ᴺ cells wide.

use std::collections::BTreeSet;

use diorama_scene::bulk::CHUNK;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Ground;
use crate::PieceKey;

/// A piece is split while the eye is nearer than this many of its sides. Above 1, neighbours differ by at most one level.
const NEARNESS: f32 = 1.25;
/// The neighbours of a piece. Its variant has a bit for each that is coarser than it.
pub(super) const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// A piece's first cell, and how many it has.
pub(super) fn area(piece: PieceKey, cells: IVec2) -> (IVec2, IVec2) {
    let first = IVec2::from(piece.at) * (CHUNK << piece.level);
    (first, (cells - first).min(IVec2::splat(CHUNK << piece.level)))
}

fn top_level(cells: IVec2) -> u8 {
    ((cells.max_element() as u32).div_ceil(CHUNK as u32)).next_power_of_two().ilog2() as u8
}

fn exists(level: u8, at: IVec2, cells: IVec2) -> bool {
    at.cmpge(IVec2::ZERO).all() && (at * (CHUNK << level)).cmplt(cells).all()
}

pub(super) fn all(cells: IVec2, level: u8) -> Vec<PieceKey> {
    let last = (cells - 1) / (CHUNK << level);
    (0..=last.y).flat_map(|y| (0..=last.x).map(move |x| PieceKey { level, at: [x, y], variant: 0 })).collect()
}

pub(super) fn seen_from(ground: &Ground, eye: Vec3) -> Vec<PieceKey> {
    let (cells, over) = (ground.cells(), eye.xz() / ground.cell_size());
    let altitude =
        (eye.y - ground.corner(over.as_ivec2().clamp(IVec2::ZERO, cells)).y).abs() / ground.cell_size();
    let is_split = |level: u8, at: IVec2| {
        let side = (CHUNK << level) as f32;
        let outside = (over - (at.as_vec2() + 0.5) * side).abs() - side / 2.0;
        level > 0 && outside.max(Vec2::splat(altitude)).max_element() < NEARNESS * side
    };
    let (mut pieces, mut pending) = (Vec::new(), vec![(top_level(cells), IVec2::ZERO)]);
    while let Some((level, at)) = pending.pop() {
        if is_split(level, at) {
            let children =
                [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|child| (level - 1, at * 2 + child));
            pending.extend(children.into_iter().filter(|&(level, at)| exists(level, at, cells)));
            continue;
        }
        let is_coarser =
            |side: IVec2| exists(level, at + side, cells) && !is_split(level + 1, (at + side) / 2);
        let variant = (0..).zip(SIDES).map(|(bit, side)| u8::from(is_coarser(side)) << bit).sum();
        pieces.push(PieceKey { level, at: at.into(), variant });
    }
    pieces
}

/// The pieces of every level whose positions or normals come from any of these chunks.
pub(super) fn touching(chunks: impl Iterator<Item = IVec2>, cells: IVec2) -> Vec<PieceKey> {
    let mut pieces = BTreeSet::new();
    for chunk in chunks {
        for level in 0..=top_level(cells).max(super::SOLID_LEVEL) {
            let piece_of = |cell: IVec2| cell.div_euclid(IVec2::splat(CHUNK << level));
            let (first, last) = (piece_of(chunk * CHUNK - 2), piece_of((chunk + 1) * CHUNK));
            for y in first.y..=last.y {
                pieces.extend((first.x..=last.x).map(|x| PieceKey { level, at: [x, y], variant: 0 }));
            }
        }
    }
    pieces.into_iter().collect()
}
