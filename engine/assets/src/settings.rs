//! Import settings: a text file beside an asset, which exists only while something differs from the defaults.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use diorama_geometry::Aabb;
use glam::{Affine3A, Mat3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{AssetError, Filter, Sampler, Source, versioned};

pub const SUFFIX: &str = ".import.json";
const FORMAT: &str = "diorama-import";

const SCALES: std::ops::RangeInclusive<f32> = 1e-6..=1e6;

/// The path of the settings of the asset at `path`.
pub fn path_for(path: &str) -> String {
    format!("{path}{SUFFIX}")
}

/// How a model or an image is read. An image has only `filtering`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ImportSettings {
    /// Multiplies the model's size: 0.001 for one that was made in millimetres.
    #[schemars(range(min = 0.000001, max = 1000000))]
    pub scale: f32,
    /// The axis of the model, as it first comes in, that should point up.
    pub up_axis: UpAxis,
    /// The point of the model that sits at its object's position.
    pub pivot: Pivot,
    /// How textures look from close by.
    pub filtering: Filtering,
    /// The collider that the model is placed with.
    pub collider: GeneratedCollider,
    /// Whether it is drawn with fewer triangles when it is small on the screen.
    pub levels_of_detail: bool,
    /// Where the files that it names are, by that name. Each is a path from the asset's folder.
    #[schemars(skip)]
    pub files: BTreeMap<String, String>,
    /// What a later version wrote, kept as it is.
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum UpAxis {
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pivot {
    /// The file's own origin.
    Origin,
    /// The middle of its bounds.
    Center,
    /// The middle of the underside of its bounds.
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Filtering {
    /// As the model says.
    Auto,
    /// Blended.
    Smooth,
    /// Sharp squares, for pixel art.
    Nearest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GeneratedCollider {
    #[default]
    None,
    Box,
    Sphere,
    Capsule,
    Convex,
    Mesh,
}

impl Default for ImportSettings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            up_axis: UpAxis::Y,
            pivot: Pivot::Origin,
            filtering: Filtering::Auto,
            collider: GeneratedCollider::None,
            levels_of_detail: true,
            files: BTreeMap::new(),
            unknown: Map::new(),
        }
    }
}

impl ImportSettings {
    /// The settings of the asset at `path`: the defaults, if it has none.
    pub fn read(source: &dyn Source, path: &str) -> Result<Self, AssetError> {
        match source.read(&path_for(path)) {
            Err(AssetError::Missing) => Ok(Self::default()),
            bytes => Self::parse(&bytes?),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, AssetError> {
        let settings = versioned::parse(bytes, FORMAT, |settings: &mut Self| &mut settings.unknown)?;
        if !SCALES.contains(&settings.scale) {
            return Err(AssetError::Settings(format!(
                "scale must be from {} to {}",
                SCALES.start(),
                SCALES.end()
            )));
        }
        Ok(settings)
    }

    /// The file's text, without defaults. `None` if that leaves nothing, and there should be no file.
    pub fn to_text(&self) -> Option<String> {
        (*self != Self::default()).then(|| versioned::to_text(self, FORMAT))
    }

    /// What to do to a model whose tight bounds, under a transform, `bounds` gives.
    pub(crate) fn model_from_file(&self, bounds: impl FnOnce(&Affine3A) -> Aabb) -> Affine3A {
        let turn = match self.up_axis {
            UpAxis::X => Mat3::from_rotation_z(FRAC_PI_2),
            UpAxis::Y => Mat3::IDENTITY,
            UpAxis::Z => Mat3::from_rotation_x(-FRAC_PI_2),
        };
        let turn = Mat3::from_cols_array(&turn.to_cols_array().map(f32::round));
        let sized = Affine3A::from_mat3(turn * self.scale);
        let bounds = bounds(&sized);
        let pivot = match self.pivot {
            Pivot::Origin => Vec3::ZERO,
            Pivot::Center => bounds.center(),
            Pivot::Bottom => bounds.center() - Vec3::Y * bounds.size().y * 0.5,
        };
        Affine3A::from_translation(-pivot) * sized
    }
}

impl Filtering {
    pub(crate) fn apply(self, sampler: Sampler) -> Sampler {
        let smooth = Sampler { wrap: sampler.wrap, ..Sampler::default() };
        match self {
            Self::Auto => sampler,
            Self::Smooth => smooth,
            // Distant surfaces stay smooth, or they would sparkle.
            Self::Nearest => Sampler { magnify: Filter::Nearest, ..smooth },
        }
    }
}
