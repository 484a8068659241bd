//! The rectangles that an interface is made of.

use bytemuck::{Pod, Zeroable};

use crate::QuadList;

/// Drawn over the finished picture, and blended in sRGB as a browser does.
pub type Patches = QuadList<Patch>;

/// As the GPU reads it. Rectangles are left, top, right and bottom, in pixels from the top left.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Patch {
    pub rect: [f32; 4],
    /// Nothing shows outside it.
    pub clip: [f32; 4],
    /// In the image. A patch with none has zeros.
    pub source: [f32; 4],
    /// Multiplies the image. It is sRGB, and its alpha is straight.
    pub color: [f32; 4],
    /// Of its corners.
    pub radius: f32,
    /// Above 0, only a frame this thick is drawn.
    pub stroke: f32,
    /// Clockwise about its middle, in radians.
    pub angle: f32,
    pub padding: f32,
}

impl Patch {
    pub fn new(rect: [f32; 4], color: [f32; 4]) -> Patch {
        Patch { rect, color, clip: [f32::MIN, f32::MIN, f32::MAX, f32::MAX], ..Patch::zeroed() }
    }
}
