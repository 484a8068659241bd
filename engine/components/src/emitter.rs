use diorama_scene::AssetRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sends out particles. They scale with the object, and outlive it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Emitter {
    /// A particle profile, or `builtin:` and one of fire, smoke, sparks and dust.
    #[schemars(extend("suffixes" = [".particles.json", "builtin:fire", "builtin:smoke", "builtin:sparks", "builtin:dust"]))]
    pub profile: AssetRef,
    /// An image to use in place of the profile's.
    pub texture: Option<AssetRef>,
    /// Whether it runs by itself. Turning it on starts the profile anew. Links and scripts can fire it either way.
    pub emitting: bool,
    /// Whether particles keep to the object's XY plane, as in a 2D scene.
    pub flat: bool,
}

impl Default for Emitter {
    fn default() -> Self {
        Emitter { profile: "builtin:fire".into(), texture: None, emitting: true, flat: false }
    }
}
