use std::collections::BTreeMap;

use diorama_scene::{AssetRef, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Changes the finished picture. On a camera it is for that camera alone; on any other object, for every view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Effects {
    /// Each effect under a name of its own.
    pub list: BTreeMap<String, Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// A `.wgsl` or `.effect.luau` file, or `builtin:` and one of ambient-occlusion, bloom, color-grading, vignette, pixelation and dither.
    pub source: AssetRef,
    /// Whether it runs.
    pub enabled: bool,
    /// Lower numbers run first; equal ones go by name.
    pub order: f32,
    /// Values for the parameters that it declares.
    pub parameters: json::Object,
}

impl Effects {
    /// In the order in which they run, the disabled ones too.
    pub fn in_order(&self) -> Vec<(&String, &Effect)> {
        let mut all: Vec<_> = self.list.iter().collect();
        all.sort_by(|a, b| a.1.order.total_cmp(&b.1.order));
        all
    }
}

impl Default for Effect {
    fn default() -> Self {
        Effect { source: "builtin:bloom".into(), enabled: true, order: 0.0, parameters: json::Object::new() }
    }
}
