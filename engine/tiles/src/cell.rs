//! What a cell holds, and blocks of cells.

use glam::IVec2;

/// The layer of an object's bulk data that holds its tilemap.
pub const CELLS: &str = "tiles";
pub const MAX_TILE_ID: u32 = ID_MASK - 1;
pub const MAX_TILESETS: usize = 128;

const ID_MASK: u32 = (1 << 20) - 1;

/// As a cell it is one number: the id plus one in 20 bits, the tileset in 7, and then a bit for each flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile {
    pub id: u32,
    pub tileset: usize,
    pub flip_x: bool,
    pub flip_y: bool,
    /// Mirrored along its diagonal before the flips. A hexagon is turned 60° clockwise instead, after them.
    pub is_transposed: bool,
    /// Whether a hexagon is turned 120° more.
    pub is_turned: bool,
}

impl Tile {
    pub fn new(tileset: usize, id: u32) -> Tile {
        Tile { id, tileset, ..Tile::default() }
    }

    pub fn of_cell(cell: i32) -> Option<Tile> {
        let bits = cell as u32;
        let [flip_x, flip_y, is_transposed, is_turned] = [27, 28, 29, 30].map(|bit| bits >> bit & 1 == 1);
        let (id, tileset) = ((bits & ID_MASK).checked_sub(1)?, (bits >> 20) as usize % MAX_TILESETS);
        Some(Tile { id, tileset, flip_x, flip_y, is_transposed, is_turned })
    }

    pub fn to_cell(self) -> i32 {
        let flags = [self.flip_x, self.flip_y, self.is_transposed, self.is_turned].map(u32::from);
        let flags: u32 = flags.into_iter().zip(27..).map(|(flag, bit)| flag << bit).sum();
        (flags | ((self.tileset % MAX_TILESETS) as u32) << 20 | (self.id.min(MAX_TILE_ID) + 1)) as i32
    }
}

/// A block of cells in row order. Those that are 0 leave what they are put over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub width: usize,
    pub cells: Vec<i32>,
}

impl Stamp {
    pub fn size(&self) -> IVec2 {
        let width = self.width.clamp(1, self.cells.len().max(1));
        IVec2::new(width as i32, self.cells.len().div_ceil(width).max(1) as i32)
    }

    /// It repeats in all directions.
    pub fn cell(&self, at: IVec2) -> i32 {
        let (size, at) = (self.size(), at.rem_euclid(self.size()));
        self.cells.get((at.y * size.x + at.x) as usize).copied().unwrap_or_default()
    }

    /// Mirrored along X and along Y as `flips` say, and then turned clockwise by quarters.
    pub fn posed(self, [flip_x, flip_y]: [bool; 2], turns: u8) -> Stamp {
        let stamp = if flip_x { self.flipped_x() } else { self };
        let stamp = if flip_y { stamp.flipped_y() } else { stamp };
        (0..turns % 4).fold(stamp, |stamp, _| stamp.turned())
    }

    pub fn flipped_x(&self) -> Stamp {
        self.rearranged(
            self.size(),
            |at| IVec2::new(-1 - at.x, at.y),
            |tile| Tile { flip_x: !tile.flip_x, ..tile },
        )
    }

    pub fn flipped_y(&self) -> Stamp {
        self.rearranged(
            self.size(),
            |at| IVec2::new(at.x, -1 - at.y),
            |tile| Tile { flip_y: !tile.flip_y, ..tile },
        )
    }

    /// A quarter turn clockwise.
    pub fn turned(&self) -> Stamp {
        let swapped = |at: IVec2| IVec2::new(at.y, at.x);
        let transposed =
            |it: Tile| Tile { flip_x: it.flip_y, flip_y: it.flip_x, is_transposed: !it.is_transposed, ..it };
        self.rearranged(swapped(self.size()), swapped, transposed).flipped_x()
    }

    fn rearranged(&self, size: IVec2, from: impl Fn(IVec2) -> IVec2, change: impl Fn(Tile) -> Tile) -> Stamp {
        let cell = |at| Tile::of_cell(self.cell(from(at))).map_or(0, |tile| change(tile).to_cell());
        Stamp { width: size.x as usize, cells: block(IVec2::ZERO, size - 1).map(cell).collect() }
    }
}

/// The cells from one corner to another, both included, in row order.
pub(crate) fn block(a: IVec2, b: IVec2) -> impl Iterator<Item = IVec2> {
    let (min, max) = (a.min(b), a.max(b));
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}
