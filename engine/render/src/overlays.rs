use std::sync::Arc;

use diorama_assets::ModelAsset;
use diorama_scene::Handle;
use glam::{Affine3A, Vec3};

/// How an editor shows the scene, and what it draws over it. The default is the game's look.
///
/// Every colour here is sRGB and alpha.
#[derive(Clone, Copy, Debug)]
pub struct Overlays<'a> {
    pub shading: Shading,
    /// The top and bottom of a gradient that takes the sky's place. The sky still lights the scene.
    pub background: Option<[[f32; 4]; 2]>,
    pub grid: Option<Grid>,
    /// Objects to outline, without their descendants.
    pub selection: &'a [Handle],
    pub selection_color: [f32; 4],
    pub outline_width_px: f32,
    /// Objects to tint, without their descendants. Alpha is the strength of the tint.
    pub marks: &'a [(Handle, [f32; 4])],
    pub ghosts: &'a [Ghost],
    pub lines: &'a [Line],
    /// Without it, what has a parallax shows where it was put.
    pub has_parallax: bool,
}

impl Default for Overlays<'_> {
    fn default() -> Self {
        Self {
            shading: Shading::Lit,
            background: None,
            grid: None,
            selection: &[],
            selection_color: [1.0, 0.62, 0.16, 1.0],
            outline_width_px: 2.0,
            marks: &[],
            ghosts: &[],
            lines: &[],
            has_parallax: true,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    #[default]
    Lit,
    /// Each surface in its own colour.
    Unlit,
    /// Edges alone, the hidden ones too.
    Wireframe,
}

/// An endless grid through the origin. It shows faintly on a surface that lies in its plane, and on every
/// surface in an orthographic view that faces it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Metres between the finest lines. Where those would crowd, every tenth takes their place, and so on.
    pub step: f32,
    /// Of every tenth line; the others are fainter.
    pub color: [f32; 4],
    /// How far a perspective view sees it, in metres. From high above it reaches farther.
    pub fade_radius: f32,
    pub plane: GridPlane,
}

impl Default for Grid {
    fn default() -> Self {
        Self { step: 1.0, color: [0.8, 0.82, 0.87, 0.22], fade_radius: 150.0, plane: GridPlane::XZ }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GridPlane {
    #[default]
    XZ,
    XY,
    YZ,
}

/// A translucent copy of a model, which need not be in the scene. It cannot be picked.
#[derive(Clone, Debug)]
pub struct Ghost {
    pub model: Arc<ModelAsset>,
    pub world_from_model: Affine3A,
    /// White keeps the model's own colours, and a strong colour replaces them. Alpha is its opacity.
    pub color: [f32; 4],
}

/// A segment in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub from: Vec3,
    pub to: Vec3,
    pub color: [f32; 4],
    pub width_px: f32,
    /// Drawn in full through everything. Otherwise it is faint where it is hidden.
    pub on_top: bool,
    /// A thin dark edge, which keeps its contrast on any background.
    pub halo: bool,
}

impl Default for Line {
    fn default() -> Self {
        Self { from: Vec3::ZERO, to: Vec3::ZERO, color: [1.0; 4], width_px: 1.0, on_top: false, halo: false }
    }
}

impl Shading {
    /// Whether lights, shadows and fog show.
    pub(crate) fn is_lit(self) -> bool {
        !matches!(self, Self::Unlit | Self::Wireframe)
    }
}
