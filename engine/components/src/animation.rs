use std::collections::BTreeMap;

use diorama_scene::{AssetRef, ObjectRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Plays the clips of the object's model, by name or through a state machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Animator {
    /// The clip that plays from the start. Changing it in play fades to the new one.
    pub clip: String,
    /// 1 is as the clips were made, and 0 holds the pose.
    #[schemars(range(min = 0, max = 100))]
    pub speed: f32,
    /// Whether the clip starts again at its end, rather than holding the last pose.
    pub looping: bool,
    /// How long one clip takes to fade into the next.
    #[schemars(range(min = 0, max = 60), extend("unit" = "s"))]
    pub fade: f32,
    /// Whether a clip that walks across the ground moves the object, rather than just the model.
    pub root_motion: bool,
    /// Other models whose clips it can play. Their bones are matched by name.
    #[schemars(extend("suffixes" = [".glb", ".gltf", ".fbx", ".dae"]))]
    pub libraries: Vec<AssetRef>,
    /// A state machine that chooses the clips, in place of `clip`.
    #[schemars(extend("suffixes" = [".states.json"]))]
    pub machine: Option<AssetRef>,
    /// Values for the state machine's parameters. On is 1, and off is 0.
    pub parameters: BTreeMap<String, f32>,
    /// Signals that the object sends as a clip passes them, by the signal's name.
    pub events: BTreeMap<String, ClipEvent>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClipEvent {
    /// The clip's name.
    pub clip: String,
    /// From the clip's start.
    #[schemars(inner(range(min = 0)), extend("unit" = "s"))]
    pub times: Vec<f32>,
}

impl Default for Animator {
    fn default() -> Self {
        let (clip, libraries, machine, parameters, events) = Default::default();
        Animator {
            clip,
            speed: 1.0,
            looping: true,
            fade: 0.2,
            root_motion: false,
            libraries,
            machine,
            parameters,
            events,
        }
    }
}

/// Makes the object follow a bone of its parent's model. Place it as it should sit in the rest pose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BoneAttachment {
    /// The bone's name.
    pub bone: String,
}

/// Plays keyframe clips on the fields of this object and of others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Timeline {
    /// The clip that plays from the start. When empty, it waits for a link or a script.
    pub clip: String,
    /// 1 is as the clips were made, and 0 pauses.
    #[schemars(range(min = 0, max = 100))]
    pub speed: f32,
    /// Its clips, by name.
    #[schemars(extend("suffixes" = [".clip.json"]))]
    pub clips: BTreeMap<String, AssetRef>,
    /// The other objects that its clips move, by the names that the clips have for them.
    pub targets: BTreeMap<String, ObjectRef>,
}

impl Default for Timeline {
    fn default() -> Self {
        Timeline { clip: String::new(), speed: 1.0, clips: BTreeMap::new(), targets: BTreeMap::new() }
    }
}
