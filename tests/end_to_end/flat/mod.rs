//! Sprites, tilemaps and Tiled maps, through the two programs.

mod rasterizer;
mod sidescroller;
mod tiled;
mod tiles;

use image::{Rgba, RgbaImage};

use crate::support::Sandbox;

impl Sandbox {
    /// Each pixel has a colour of its own, so that any flip or wrong tile shows.
    pub(crate) fn write_tiles(&self, path: &str, [width, height]: [u32; 2], blue: u8) {
        let (mut bytes, color) =
            (Vec::new(), |x, y| Rgba([(x * 255 / width) as u8, (y * 255 / height) as u8, blue, 255]));
        RgbaImage::from_fn(width, height, color)
            .write_to(&mut std::io::Cursor::new(&mut bytes), image::ImageFormat::Png)
            .unwrap();
        self.write(path, bytes);
    }
}
