//! Where the cells of each layout are, in pixels. They lie as in Tiled.

use diorama_components::{Stagger, TileLayout, Tilemap};
use glam::{Affine2, IVec2, Vec2};

use crate::{Rect, Tile, cell::block};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub layout: TileLayout,
    /// Of the box around a cell.
    pub size: Vec2,
    /// From one column to the next and one row to the next, in the layouts that have straight lines.
    pitch: Vec2,
    /// The axis along which every other line is staggered: 0 for columns.
    axis: usize,
    parity: i32,
    hex_side: f32,
}

impl Grid {
    pub fn of(map: &Tilemap) -> Grid {
        let (axis, parity) = match map.stagger {
            Stagger::OddRows => (1, 1),
            Stagger::EvenRows => (1, 0),
            Stagger::OddColumns => (0, 1),
            Stagger::EvenColumns => (0, 0),
        };
        let size = map.cell_size.clamp(Vec2::ONE, Vec2::splat(4096.0));
        let mut grid = Grid { layout: map.layout, size, pitch: size, axis, parity, hex_side: 0.0 };
        if grid.is_staggered() {
            grid.size = ((size / 2.0).floor() * 2.0).max(Vec2::splat(2.0));
            grid.hex_side = if map.layout == TileLayout::Hexagonal {
                map.hex_side.clamp(0.0, grid.size[axis])
            } else {
                0.0
            };
            grid.pitch = grid.size;
            grid.pitch[axis] = ((grid.size[axis] - grid.hex_side) / 2.0).floor() + grid.hex_side;
        }
        grid
    }

    fn is_staggered(&self) -> bool {
        matches!(self.layout, TileLayout::Staggered | TileLayout::Hexagonal)
    }

    /// The box around a cell.
    pub fn cell_box(&self, cell: IVec2) -> Rect {
        let at = cell.as_vec2();
        let mut corner = match self.layout {
            TileLayout::Isometric => Vec2::new(at.x - at.y - 1.0, at.x + at.y) * self.size / 2.0,
            _ => at * self.pitch,
        };
        if self.is_staggered() && cell[self.axis] & 1 == self.parity {
            corner[1 - self.axis] += self.size[1 - self.axis] / 2.0;
        }
        Rect::at(corner, self.size)
    }

    /// The corners of a cell, in order round it.
    pub fn cell_outline(&self, cell: IVec2) -> Vec<Vec2> {
        let rect = self.cell_box(cell);
        if self.layout == TileLayout::Orthogonal {
            return rect.corners().into();
        }
        let (along, across) = (Vec2::AXES[self.axis], Vec2::AXES[1 - self.axis]);
        let (tip, side, shoulder) =
            (along * self.size / 2.0, across * self.size / 2.0, along * self.hex_side / 2.0);
        let mut corners =
            vec![-tip, side - shoulder, side + shoulder, tip, shoulder - side, -side - shoulder];
        corners.dedup();
        corners.into_iter().map(|corner| rect.center() + corner).collect()
    }

    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let limit = Vec2::splat(diorama_scene::bulk::MAX_COORDINATE as f32 - 64.0);
        let floor = |at: Vec2| at.clamp(-limit, limit).floor().as_ivec2();
        let at = point / self.pitch;
        match self.layout {
            TileLayout::Orthogonal => floor(at),
            TileLayout::Isometric => floor(Vec2::new(at.y + at.x, at.y - at.x)),
            _ => {
                // Below 1 inside the cell.
                let distance = |cell: &IVec2| {
                    let off = (point - self.cell_box(*cell).center()).abs() / (self.size / 2.0);
                    let (along, across) = (off[self.axis], off[1 - self.axis]);
                    across.max(along + across * (1.0 - self.hex_side / self.size[self.axis]))
                };
                block(floor(at) - 1, floor(at))
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                    .unwrap_or_default()
            }
        }
    }

    /// The first and last cell of a block that covers an area.
    pub fn cells_over(&self, area: Rect) -> [IVec2; 2] {
        let (cells, spare) =
            (area.corners().map(|corner| self.cell_at(corner)), i32::from(self.is_staggered()));
        [
            cells.into_iter().fold(IVec2::MAX, IVec2::min) - spare,
            cells.into_iter().fold(IVec2::MIN, IVec2::max) + spare,
        ]
    }

    /// The box around a block of cells.
    pub fn area_of(&self, [first, last]: [IVec2; 2]) -> Rect {
        let corners = [first, last, IVec2::new(first.x, last.y), IVec2::new(last.x, first.y)];
        let next_lines = [
            (first + 1).min(last),
            (last - 1).max(first),
            (first + IVec2::X).min(last),
            (first + IVec2::Y).min(last),
        ];
        corners.into_iter().chain(next_lines).map(|cell| self.cell_box(cell)).fold(Rect::EMPTY, Rect::union)
    }

    /// The cell that is one step to the right or down on a tile's picture, which in a diamond is aslant.
    pub fn neighbour(&self, cell: IVec2, step: IVec2) -> IVec2 {
        if !self.is_staggered() {
            return cell + step;
        }
        let aslant = IVec2::new(step.x - step.y, step.x + step.y).as_vec2() * self.size / 2.0;
        self.cell_at(self.cell_box(cell).center() + aslant)
    }

    /// From a frame's pixels to the map's. The frame stands on the bottom left of its cell's box.
    pub fn map_from_frame(&self, cell: IVec2, tile: Tile, frame_size: Vec2, offset: Vec2) -> Affine2 {
        let is_hexagon = self.layout == TileLayout::Hexagonal;
        let (mut x, mut y, mut size) = (Vec2::X, Vec2::Y, frame_size);
        if tile.is_transposed && !is_hexagon {
            (x, y, size) = (y, x, Vec2::new(size.y, size.x));
        }
        let flip = Vec2::new(if tile.flip_x { -1.0 } else { 1.0 }, if tile.flip_y { -1.0 } else { 1.0 });
        let mut axes = glam::Mat2::from_cols(x * flip, y * flip);
        let sixths = u8::from(tile.is_transposed) + 2 * u8::from(tile.is_turned);
        if is_hexagon && sixths > 0 {
            axes = glam::Mat2::from_angle(f32::from(sixths) * std::f32::consts::FRAC_PI_3) * axes;
        }
        let room = self.cell_box(cell);
        let center = Vec2::new(room.min.x + size.x / 2.0, room.max.y - size.y / 2.0) + offset;
        Affine2::from_mat2_translation(axes, center - axes * frame_size / 2.0)
    }
}
