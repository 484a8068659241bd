use std::ops::Range;

use glam::{Affine3A, Vec3};

/// One node of a model's own tree.
#[derive(Clone, Debug)]
pub struct Node {
    /// Unique within the model, and fit to follow `#` in a source.
    pub name: String,
    /// An earlier node.
    pub parent: Option<usize>,
    pub parent_from_node: Affine3A,
    pub model_from_node: Affine3A,
    /// Which of the model's parts are its own.
    pub parts: Range<usize>,
    pub light: Option<NodeLight>,
    pub camera: Option<NodeCamera>,
}

/// A light that shines along its node's −Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeLight {
    pub kind: NodeLightKind,
    /// Linear.
    pub color: Vec3,
    /// In the unit of the `Light` component.
    pub intensity: f32,
    pub range: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeLightKind {
    Directional,
    Point,
    /// The angles are from the axis.
    Spot {
        inner_radians: f32,
        outer_radians: f32,
    },
}

impl NodeLightKind {
    /// The lux or candela of a light of intensity 1, at the exposure that Blender assumes.
    pub fn physical_unit(self) -> f32 {
        self.viewer_unit() * 683.0
    }

    /// The same for files that were tuned by eye in a viewer, which shows one lux as one.
    pub(crate) fn viewer_unit(self) -> f32 {
        // Point and spot lights are rated at 3 m.
        std::f32::consts::PI * if self == Self::Directional { 1.0 } else { 9.0 }
    }
}

/// A camera that looks along its node's −Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeCamera {
    /// Vertical. `None` for an orthographic camera.
    pub fov_radians: Option<f32>,
    /// Of an orthographic camera's picture.
    pub height: Option<f32>,
    pub near: f32,
    pub far: Option<f32>,
}
