//! A page's pixels, in tiles. Only those that a change touches are painted again, and clear ones are never drawn.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use anyrender::{ImageRenderer, PaintScene, Scene};
use anyrender_vello_cpu::VelloCpuImageRenderer;
use diorama_draw::Image;
use diorama_pages::Tile;
use glam::UVec2;
use image::RgbaImage;
use kurbo::{Affine, Rect};

use crate::{commands::Commands, document::Document};

const SIDE: u32 = 128;

#[derive(Default)]
pub(crate) struct Picture {
    size: UVec2,
    commands: Commands,
    /// Made at the first paint, which a game with no window never comes to.
    painter: Option<VelloCpuImageRenderer>,
    /// By row and column.
    images: BTreeMap<(u32, u32), Arc<RgbaImage>>,
    tiles: Vec<Tile>,
}

impl Picture {
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    pub fn update(&mut self, document: &mut Document) {
        if !std::mem::take(&mut document.needs_paint) {
            return;
        }
        let (size, scale, mut scene) = (document.view.size, document.view.scale.into(), Scene::new());
        blitz_paint::paint_scene(&mut scene, &mut document.dom, scale, size.x, size.y, 0, 0);
        if std::mem::replace(&mut self.size, size) != size {
            (self.commands, self.images) = Default::default();
        }
        let commands = Commands::new(scene, Rect::new(0.0, 0.0, size.x.into(), size.y.into()));
        let span = |from: f64, to: f64| from as u32 / SIDE..(to.ceil() as u32).div_ceil(SIDE);
        let cells =
            |it: Rect| span(it.y0, it.y1).flat_map(move |row| span(it.x0, it.x1).map(move |x| (row, x)));
        let damaged: BTreeSet<_> =
            commands.damage_since(&self.commands).into_iter().flat_map(cells).collect();
        self.commands = commands;
        for cell in damaged {
            match self.paint_tile(UVec2::new(cell.1, cell.0) * SIDE, &mut document.work.pixels_painted) {
                Some(image) if self.images.get(&cell).is_some_and(|old| **old == image) => {}
                Some(image) => _ = self.images.insert(cell, Arc::new(image)),
                None => _ = self.images.remove(&cell),
            }
        }
        let tile = |(&(row, column), pixels): (&(u32, u32), &Arc<RgbaImage>)| Tile {
            origin: UVec2::new(column, row) * SIDE,
            image: Image { pixels: pixels.clone(), is_smooth: false },
        };
        self.tiles = self.images.iter().map(tile).collect();
        document.work.paints += 1;
    }

    /// `None` if it is clear. A tile at the page's edge is cut short.
    fn paint_tile(&mut self, origin: UVec2, pixels_painted: &mut u64) -> Option<RgbaImage> {
        let corner = (f64::from(origin.x), f64::from(origin.y));
        let scene = self.commands.within(Rect::from_origin_size(corner, (SIDE.into(), SIDE.into())));
        if scene.commands.is_empty() {
            return None;
        }
        let painter = self.painter.get_or_insert_with(|| VelloCpuImageRenderer::new(SIDE, SIDE));
        let mut image = RgbaImage::new(SIDE, SIDE);
        painter.reset();
        painter.render(|it| it.append_scene(scene, Affine::translate((-corner.0, -corner.1))), &mut image);
        *pixels_painted += u64::from(SIDE * SIDE);
        let size = (self.size - origin).min(UVec2::splat(SIDE));
        if size != UVec2::splat(SIDE) {
            image = image::imageops::crop_imm(&image, 0, 0, size.x, size.y).to_image();
        }
        straighten(image.as_chunks_mut().0).then_some(image)
    }
}

/// Takes alpha back out of the colours, and says whether any pixel shows.
fn straighten(pixels: &mut [[u8; 4]]) -> bool {
    let mut is_visible = false;
    for [red, green, blue, alpha] in pixels {
        is_visible |= *alpha > 0;
        if *alpha > 0 && *alpha < 255 {
            let factor = 255.0 / *alpha as f32;
            *red = (*red as f32 * factor + 0.5) as u8;
            *green = (*green as f32 * factor + 0.5) as u8;
            *blue = (*blue as f32 * factor + 0.5) as u8;
        }
    }
    is_visible
}
