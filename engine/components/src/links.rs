use std::collections::BTreeMap;

use diorama_scene::{AssetRef, ObjectRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Makes what happens to this object act on others, with no script.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Links {
    /// Each link under a name of its own. Those of one event act in the order of these names.
    pub list: BTreeMap<String, Link>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Link {
    /// What sets it off.
    pub on: LinkEvent,
    /// Only the signal, the clip or the input action of this name; any when empty.
    #[schemars(extend("when" = {"on": ["signal", "clip_end", "input"]}))]
    pub named: String,
    /// Only an object with this tag, on itself or on an ancestor; any when empty.
    #[schemars(extend("when" = {"on": ["trigger_enter", "trigger_leave", "contact"]}))]
    pub tag: String,
    /// The time between two ticks of the timer.
    #[schemars(range(min = 0.01, max = 86_400), extend("unit" = "s", "when" = {"on": ["timer"]}))]
    pub every: f32,
    /// What it does.
    pub action: LinkAction,
    /// The object that it acts on; this one when not set.
    pub target: Option<ObjectRef>,
    /// The name of the clip, the signal or the script's function; or the field, as in `Light.intensity`.
    #[schemars(extend("when" = {"action": ["play_clip", "reverse_clip", "set_field", "call_script", "signal"]}))]
    pub name: String,
    /// The field's new value, or what the function is given. A file is `{"$asset": path}`, and an object `{"$object": id}`.
    #[schemars(extend("when" = {"action": ["set_field", "call_script"]}))]
    pub value: Value,
    /// The sound, the prefab or the scene. With no sound, the target's own AudioSource plays.
    #[schemars(extend(
        "when" = {"action": ["play_sound", "spawn", "change_scene", "push_scene"]},
        "suffixes" = [".wav", ".ogg", ".mp3", ".flac", ".prefab.json", ".scene.json"]
    ))]
    pub file: Option<AssetRef>,
    /// How long it waits before it acts.
    #[schemars(range(min = 0, max = 86_400), extend("unit" = "s"))]
    pub delay: f32,
    /// Whether it acts only the first time.
    pub once: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkEvent {
    /// Something enters its trigger.
    TriggerEnter,
    /// Something leaves its trigger.
    TriggerLeave,
    /// Something touches its collider.
    Contact,
    /// Its first step of play.
    Start,
    /// At a steady interval.
    Timer,
    /// A clip of its Animator or Timeline ends.
    ClipEnd,
    /// A script, a clip's event or another link gives it a signal.
    Signal,
    /// Its widget is clicked.
    Click,
    /// An input action is pressed.
    Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkAction {
    /// Plays a clip of the target's Timeline or Animator.
    PlayClip,
    /// Plays a clip of its Timeline backwards, from where it has got to.
    ReverseClip,
    /// Plays a sound where it is.
    PlaySound,
    /// Fires its Emitter.
    Emit,
    /// Sets a field of one of its components.
    SetField,
    /// Turns it on.
    Activate,
    /// Turns it off.
    Deactivate,
    /// Removes it.
    Destroy,
    /// Puts a prefab where it is.
    Spawn,
    /// Replaces the scene.
    ChangeScene,
    /// Puts a scene, such as a menu, on top of this one, which waits.
    PushScene,
    /// Ends the scene, and goes back to the one under it.
    PopScene,
    /// Ends the game.
    Quit,
    /// Calls a function of its scripts.
    CallScript,
    /// Gives it a signal, for its own links and scripts.
    Signal,
}

impl Default for Link {
    fn default() -> Self {
        let (named, tag, target, name, value, file) = Default::default();
        let (on, action) = (LinkEvent::TriggerEnter, LinkAction::Activate);
        Link { on, named, tag, every: 1.0, action, target, name, value, file, delay: 0.0, once: false }
    }
}
