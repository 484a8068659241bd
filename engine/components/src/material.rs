use std::collections::BTreeMap;

use diorama_scene::{AssetRef, Color, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Changes how this object's model looks. A field that is not set keeps the model's own value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Material {
    /// The colour of the surface. It tints the model's texture, and an alpha below 1 makes it see-through.
    #[schemars(example = [1, 1, 1, 1])]
    pub base_color: Option<Color>,
    /// 0 for plastic, wood or stone; 1 for bare metal.
    #[schemars(range(min = 0, max = 1), example = 0)]
    pub metallic: Option<f32>,
    /// 0 for a mirror finish; 1 for a matte one.
    #[schemars(range(min = 0, max = 1), example = 0.5)]
    pub roughness: Option<f32>,
    /// The colour that it glows with, whatever the light.
    #[schemars(example = [0, 0, 0, 1])]
    pub emissive: Option<Color>,
    /// Multiplies the glow. Above 1, it feeds the bloom effect.
    #[schemars(range(min = 0, max = 10_000), example = 1)]
    pub emissive_strength: Option<f32>,
    /// How many times the maps repeat, across and down, on top of their own tiling.
    #[schemars(inner(range(min = -2000, max = 2000)), example = [1, 1])]
    pub tiling: Option<[f32; 2]>,
    /// Slides the maps, in whole images.
    #[schemars(example = [0, 0])]
    pub offset: Option<[f32; 2]>,
    /// An image, a material file or a preset such as `builtin:gold` to use in place of the model's own materials. The fields above change it too.
    pub source: Option<AssetRef>,
    /// The same for single regions of the model, by name. These win over `source`.
    pub regions: BTreeMap<String, AssetRef>,
    /// A surface shader that changes what the materials give.
    #[schemars(extend("suffixes" = [".wgsl"]))]
    pub shader: Option<AssetRef>,
    /// Values for the parameters that the shader declares, be it this one or the material file's.
    pub parameters: json::Object,
}
