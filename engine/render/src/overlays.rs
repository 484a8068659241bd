use diorama_scene::Handle;
use glam::Vec3;

/// What an editor draws over the scene. The default adds nothing, and is the game's look.
#[derive(Clone, Copy, Debug)]
pub struct Overlays<'a> {
    /// An endless grid on the plane y = 0.
    pub grid: bool,
    /// Objects to outline, without their descendants.
    pub selection: &'a [Handle],
    /// sRGB and alpha.
    pub selection_color: [f32; 4],
    pub outline_width_px: f32,
    pub lines: &'a [Line],
}

impl Default for Overlays<'_> {
    fn default() -> Self {
        Self {
            grid: false,
            selection: &[],
            selection_color: [1.0, 0.62, 0.16, 1.0],
            outline_width_px: 2.0,
            lines: &[],
        }
    }
}

/// A segment in world space, drawn faintly where it is hidden.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub from: Vec3,
    pub to: Vec3,
    /// sRGB and alpha.
    pub color: [f32; 4],
    pub width_px: f32,
}
