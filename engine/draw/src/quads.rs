use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use image::RgbaImage;

/// sRGB pixels with straight alpha. The renderer keeps a copy for as long as they live.
#[derive(Clone, Debug)]
pub struct Image {
    pub pixels: Arc<RgbaImage>,
    /// Whether pixels blend when they are magnified.
    pub is_smooth: bool,
}

impl Image {
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.pixels.width() as f32, self.pixels.height() as f32)
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Image) -> bool {
        Arc::ptr_eq(&self.pixels, &other.pixels) && self.is_smooth == other.is_smooth
    }
}

/// As the GPU reads it. It is seen from both sides.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Quad {
    /// In the world, where the top left, top right, bottom left and bottom right of `source` go.
    pub corners: [Vec3; 4],
    /// Left, top, right and bottom in the image, in pixels. Nothing outside is ever sampled.
    pub source: [f32; 4],
    /// Multiplies the image. It is linear, and its alpha is straight.
    pub color: [f32; 4],
    /// sRGB. It replaces the colours, as far as its alpha says.
    pub flash: [u8; 4],
    pub flags: u32,
    pub padding: [u32; 2],
}

impl Quad {
    /// It adds to what is behind it.
    pub const ADDITIVE: u32 = 1;
    /// It shows its colour alone, and so can join any batch.
    pub const PLAIN: u32 = 2;
    /// Its image is the coverage of a letter, whose edge stays sharp when it is magnified.
    pub const GLYPH: u32 = 4;

    pub fn new(corners: [Vec3; 4], source: [f32; 4], color: [f32; 4]) -> Quad {
        Quad { corners, source, color, flash: [0; 4], flags: 0, padding: [0; 2] }
    }
}

/// Quads that one draw call takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub image: Option<Image>,
    pub quads: Range<u32>,
}

/// Quads in the order that they are drawn. Neighbours with the same image share a batch, however they blend.
#[derive(Clone, Debug, PartialEq)]
pub struct QuadList<T = Quad> {
    quads: Vec<T>,
    batches: Vec<Batch>,
}

impl<T> Default for QuadList<T> {
    fn default() -> Self {
        QuadList { quads: Vec::new(), batches: Vec::new() }
    }
}

impl QuadList {
    /// With no image, the quad is plain.
    pub fn push(&mut self, image: Option<&Image>, mut quad: Quad) {
        quad.flags |= if image.is_none() { Quad::PLAIN } else { 0 };
        self.add(image, quad);
    }
}

impl<T> QuadList<T> {
    /// One with no image joins any batch, and so must not read the batch's.
    pub fn add(&mut self, image: Option<&Image>, quad: T) {
        let index = self.quads.len() as u32;
        self.quads.push(quad);
        match self.batches.last_mut() {
            Some(last) if image.is_none() || last.image.as_ref() == image => last.quads.end += 1,
            Some(last) if last.image.is_none() => (last.image, last.quads.end) = (image.cloned(), index + 1),
            _ => self.batches.push(Batch { image: image.cloned(), quads: index..index + 1 }),
        }
    }

    pub fn clear(&mut self) {
        self.quads.clear();
        self.batches.clear();
    }

    pub fn quads(&self) -> &[T] {
        &self.quads
    }

    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }
}
