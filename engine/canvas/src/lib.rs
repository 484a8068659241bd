//! Follows a scene's sprites, text and tilemaps, and turns those in view into sorted quads. Knows no GPU.

mod arranging;
mod drawing;
mod following;
mod fonts;
mod index;
mod picking;
mod sight;
mod sprite;
mod stamps;
mod text;
mod tilemap;

use diorama_geometry::Aabb;
use diorama_scene::{ChangeCursor, Handle, Scene};
use diorama_tiles::Atlases;
pub use diorama_tiles::Rect;
pub use following::parallax_shift;
pub use fonts::FontFile;
pub use stamps::{Lines, Stamp, Stamps};

use crate::{following::Item, fonts::Fonts, index::Index};

#[derive(Default)]
pub struct Canvas {
    /// By slot.
    items: Vec<Option<Box<Item>>>,
    /// Every item but those in `drifting`.
    index: Index,
    /// The slots of the items under a parallax, whose place depends on the camera.
    drifting: std::collections::BTreeSet<u32>,
    atlases: Atlases,
    fonts: Fonts,
    cursor: ChangeCursor,
    pixels_per_unit: f32,
    revision: u64,
    counts: Counts,
}

/// The work of the latest [`Canvas::sync`] and [`Canvas::arrange`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub objects_synced: usize,
    pub texts_laid_out: usize,
    pub chunks_read: usize,
    pub objects_visited: usize,
    pub objects_drawn: usize,
}

impl Canvas {
    pub fn of(scene: &Scene, assets: &diorama_assets::Assets) -> Canvas {
        let mut canvas = Canvas::default();
        canvas.sync(scene, assets);
        canvas
    }

    /// Changes whenever a picture of it may.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    fn item(&self, object: Handle) -> Option<&Item> {
        self.items.get(object.index())?.as_deref().filter(|item| item.object == object)
    }

    /// The world box around what an object draws.
    pub fn bounds(&self, object: Handle) -> Option<Aabb> {
        self.item(object).map(|item| item.bounds).filter(Aabb::is_finite)
    }

    /// The world box around everything. It visits every object.
    pub fn whole_bounds(&self) -> Aabb {
        self.items
            .iter()
            .flatten()
            .map(|item| item.bounds)
            .filter(Aabb::is_finite)
            .fold(Aabb::EMPTY, Aabb::union)
    }

    /// The rectangle of an object's sprite, or else of its text or its tiles, in its own space.
    pub fn rect(&self, object: Handle) -> Option<Rect> {
        let item = self.item(object)?;
        let tiles =
            item.tiles.as_ref().map(|tiles| tiles.local_area(self.pixels_per_unit)).filter(Rect::has_area);
        item.drawings().next().map(|drawing| drawing.rect).or(tiles)
    }
}
