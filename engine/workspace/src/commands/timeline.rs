//! Keyframe clips: making one, and setting, moving and removing its keys.

use std::collections::BTreeMap;

use diorama_animation::{
    keys::{ACTIVE, Address},
    relative, timelines,
};
use diorama_assets::data::{DataFile, Easing, Key, Keyframes, TrackName};
use diorama_commands::FileChange;
use diorama_components::Timeline;
use diorama_project::{FileError, PREFAB_SUFFIX, display_name};
use diorama_scene::{Handle, ObjectId, ObjectRef, Scene, json, suggest};
use serde_json::{Value, json};

use super::{files::Created, prelude::*};
use crate::{Call, tree_edits};

/// Keys closer than this are the same key. It is a tenth of a step.
pub const SAME_TIME: f32 = 0.0016;

pub(super) fn register(table: &mut Table) {
    table.add::<NewClip>().add::<SetKeys>().add::<MoveKeys>().add::<RemoveKeys>();
}

/// Give an object a new keyframe clip, and a Timeline if it has none.
#[derive(Deserialize, JsonSchema)]
pub struct NewClip {
    /// An id, or a path of names such as /Level/Door.
    pub object: ObjectName,
    /// Where in the project, ending in .clip.json. The file's name is the clip's.
    pub path: String,
}

impl Command<Workspace> for NewClip {
    const NAME: &'static str = "timeline.new";
    const ACCESS: Access = Access::Edit;
    type Output = Created;

    fn run(self, workspace: &mut Workspace) -> Result<Created> {
        workspace.refuse_during_play("make a clip")?;
        if !self.path.ends_with(Keyframes::SUFFIX) {
            return Err(refuse(format!(
                "a clip's path ends in {0}, as in assets/open{0}",
                Keyframes::SUFFIX
            )));
        }
        let path = workspace.new_path(&self.path)?;
        workspace.edit(|transaction| {
            let (object, name) = (self.object.find(transaction.scene())?, display_name(&path));
            if transaction.scene().get::<Timeline>(object).is_some_and(|it| it.clips.contains_key(name)) {
                return Err(refuse(format!("its Timeline has a clip called {name} already")));
            }
            transaction.label(format!("Add the clip {name}"));
            let after = Some(Keyframes::default().text());
            transaction.change_file(FileChange { path: path.clone(), before: None, after });
            tree_edits::patch(
                transaction,
                object,
                &json::Object::from_iter([("Timeline".into(), json!({"clips": {name: path}}))]),
            )
        })?;
        Ok(Created { path })
    }
}

/// A clip, with the Timeline that plays it.
pub(super) struct Opened {
    pub owner: Handle,
    timeline: Timeline,
    pub path: String,
    pub text: String,
    pub clip: Keyframes,
}

impl Workspace {
    pub(super) fn open_clip(&mut self, object: &ObjectName, name: Option<&str>) -> Result<Opened> {
        self.refuse_during_play("change a clip")?;
        let scene = self.scene()?;
        let owner = object.find(scene)?;
        let timeline = scene.get::<Timeline>(owner).cloned().unwrap_or_default();
        let path = match (name, timeline.clips.values().collect::<Vec<_>>().as_slice()) {
            (None, [only]) => Ok(*only),
            (_, []) => Err(format!("{} has no clip: make one with timeline.new", scene.name(owner))),
            (None, _) => Err(format!("{} has several clips: say which with clip", scene.name(owner))),
            (Some(name), _) => timeline.clips.get(name).ok_or_else(|| {
                format!(
                    "there is no clip \"{name}\"{}",
                    suggest(name, timeline.clips.keys().map(String::as_str))
                )
            }),
        };
        let path = path.map_err(refuse)?.as_str().to_owned();
        let text = self.pending_text(&path)?.ok_or_else(|| FileError::new(&path, "there is no such file"))?;
        let clip = Keyframes::from_bytes(text.as_bytes()).map_err(|cause| FileError::new(&path, cause))?;
        Ok(Opened { owner, timeline, path, text, clip })
    }

    fn save_clip(
        &mut self,
        Opened { owner, timeline, path, text, mut clip }: Opened,
        label: &str,
    ) -> Result<Done> {
        clip.tracks.retain(|_, keys| !keys.is_empty());
        clip.tracks.values_mut().for_each(|keys| keys.sort_by(|a, b| a.time.total_cmp(&b.time)));
        clip.duration =
            clip.tracks.values().flatten().fold(clip.duration, |longest, key| longest.max(key.time));
        self.edit(|transaction| {
            transaction.label(label);
            if clip.text() != text {
                transaction.change_file(FileChange { path, after: Some(clip.text()), before: Some(text) });
            }
            if transaction.scene().get::<Timeline>(owner) != Some(&timeline) {
                let patch =
                    json::Object::from_iter([("Timeline".into(), json!({"targets": timeline.targets}))]);
                tree_edits::patch(transaction, owner, &patch)?;
            }
            Ok(Done {})
        })
    }

    /// What `calls` would change if the scene were as `posed` shows it, as keys. The scene is left as it was.
    pub fn changes_as_keys(
        &mut self,
        posed: &Scene,
        tracks: &[(Handle, String)],
        calls: Vec<Call>,
    ) -> Result<Vec<FieldValue>> {
        self.cancel_step();
        self.open_step = Some(Default::default());
        let keys = self.dry_run(posed, tracks, calls);
        self.cancel_step();
        keys
    }

    fn dry_run(
        &mut self,
        posed: &Scene,
        tracks: &[(Handle, String)],
        calls: Vec<Call>,
    ) -> Result<Vec<FieldValue>> {
        self.edit(|transaction| {
            for (object, field) in tracks.iter().filter(|(_, field)| field != ACTIVE) {
                let value =
                    Address::find(posed.registry(), field).ok().and_then(|it| it.read(posed, *object));
                let Some(value) = value.filter(|_| transaction.scene().is_alive(*object)) else { continue };
                let patch = field.rsplit('.').fold(value, |inner, key| json!({key: inner}));
                tree_edits::patch(transaction, *object, &patch.as_object().cloned().unwrap_or_default())?;
            }
            Ok(())
        })?;
        let (before, cursor) = (self.scene()?.snapshot(), self.scene()?.cursor());
        calls.into_iter().try_for_each(|call| self.run(call).map(drop))?;
        let after = self.scene()?;
        let touched = after.changes_since(cursor).unwrap_or_default().iter().map(|change| change.handle);
        let touched: BTreeMap<ObjectId, Handle> = touched
            .filter(|&it| after.is_alive(it) && before.is_alive(it))
            .map(|it| (after.id(it), it))
            .collect();
        let mut keys = Vec::new();
        for (id, object) in touched {
            let mut changed = vec![(ACTIVE.to_owned(), after.is_active(object).into())];
            changed.retain(|_| after.is_active(object) != before.is_active(object));
            for kind in after.component_ids(object).map(|id| after.registry().get(id)) {
                let [old, new] =
                    [&before, after].map(|scene| scene.component_json(object, kind.id).unwrap_or_default());
                list_differences(kind.info.name, &old, &new, &mut changed);
            }
            keys.extend(changed.into_iter().map(|(field, value)| FieldValue {
                target: Some(id.into()),
                field,
                value: Some(value),
            }));
        }
        Ok(keys)
    }
}

fn list_differences(name: &str, old: &Value, new: &Value, changed: &mut Vec<(String, Value)>) {
    match new.as_object() {
        Some(members) => members
            .iter()
            .for_each(|(key, new)| list_differences(&format!("{name}.{key}"), &old[key], new, changed)),
        None => changed.extend((old != new).then(|| (name.to_owned(), new.clone()))),
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
pub struct FieldValue {
    /// The object that has the field; the Timeline's own if left out.
    pub target: Option<ObjectName>,
    /// As in Transform.position, or active.
    pub field: String,
    /// The field's present value if left out.
    pub value: Option<Value>,
}

/// Set keys in a clip. One that is there at that time is replaced, and the clip grows to hold it.
#[derive(Deserialize, JsonSchema)]
pub struct SetKeys {
    /// The object that has the Timeline.
    pub object: ObjectName,
    /// From the start of the clip.
    #[schemars(range(min = 0, max = 86_400), extend("unit" = "s"))]
    pub time: f32,
    /// As in Transform.position, or active.
    pub field: Option<String>,
    /// The field's present value if left out. A rotation is three angles or a quaternion. In a relative clip,
    /// the object's own position and rotation count from where it stands.
    pub value: Option<Value>,
    /// The object that has the field; the Timeline's own if left out.
    pub target: Option<ObjectName>,
    /// How the value goes on to the next key; as before, or smooth, if left out.
    pub easing: Option<Easing>,
    /// The clip's name, if the Timeline has several.
    pub clip: Option<String>,
    /// Several fields at once, as the objects are to have them. A new track among these also gets a key at 0 with the field's present value.
    #[serde(default)]
    pub fields: Vec<FieldValue>,
}

impl SetKeys {
    /// With no field yet.
    pub fn at(object: ObjectName, clip: &str, time: f32) -> Self {
        let (field, value, target, easing, fields) = Default::default();
        Self { object, time, field, value, target, easing, clip: Some(clip.to_owned()), fields }
    }
}

impl Command<Workspace> for SetKeys {
    const NAME: &'static str = "timeline.key";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let mut opened = workspace.open_clip(&self.object, self.clip.as_deref())?;
        let (is_prefab, scene) = (workspace.current.ends_with(PREFAB_SUFFIX), workspace.scene()?);
        let is_root = scene.link(opened.owner).is_some() || is_prefab && scene.parent(opened.owner).is_none();
        opened.clip.relative |= is_root && !relative::has_own_pose(&opened.clip);
        let single =
            self.field.map(|field| (FieldValue { target: self.target, field, value: self.value }, false));
        for (FieldValue { target, field, value }, starts_at_rest) in
            single.into_iter().chain(self.fields.into_iter().map(|it| (it, true)))
        {
            let object = target.map_or(Ok(opened.owner), |name| name.find(scene))?;
            let address = Address::find(scene.registry(), &field).map_err(refuse)?;
            let present = address
                .read(scene, object)
                .ok_or_else(|| refuse(format!("{} has no {field}", scene.name(object))))?;
            let home = (opened.clip.relative && object == opened.owner).then(|| scene.transform(object));
            let as_key = |it: Value| home.and_then(|home| relative::to_key(home, &field, &it)).unwrap_or(it);
            let present = as_key(present);
            let value =
                value.map_or_else(|| present.clone(), |it| if starts_at_rest { as_key(it) } else { it });
            if !address.can_be_keyed() || value.is_null() {
                return Err(refuse(format!(
                    "{field} cannot have keys: only numbers, vectors, colours, rotations and flags that are set can"
                )));
            }
            address.field.check(&field, &value)?;
            let target = opened.name_for(scene, object);
            let keys = opened
                .clip
                .tracks
                .entry(TrackName { target: &target, field: &field }.to_string())
                .or_default();
            if keys.is_empty() && starts_at_rest && !present.is_null() {
                keys.push(Key { value: present, ..Key::default() });
            }
            let old = keys.extract_if(.., |key| (key.time - self.time).abs() < SAME_TIME).last();
            keys.push(Key {
                time: self.time,
                value,
                easing: self.easing.or(old.map(|key| key.easing)).unwrap_or_default(),
            });
        }
        workspace.save_clip(opened, "Set a key")
    }
}

impl Opened {
    /// What tracks call the object. It becomes one of the Timeline's targets if need be.
    fn name_for(&mut self, scene: &Scene, object: Handle) -> String {
        let known = self
            .timeline
            .targets
            .keys()
            .find(|name| timelines::target_of(scene, self.owner, name) == Some(object));
        let added =
            self.timeline.targets.iter().find(|(_, it)| it.0 == scene.id(object)).map(|(name, _)| name);
        if let Some(name) = known.or(added).cloned().or((object == self.owner).then(String::new)) {
            return name;
        }
        let stem = scene.name(object).replace('/', " ");
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
        let name = names
            .find(|name| !name.is_empty() && !self.timeline.targets.contains_key(name))
            .unwrap_or_default();
        self.timeline.targets.insert(name.clone(), ObjectRef(scene.id(object)));
        name
    }

    /// Takes the keys out of their tracks.
    fn take(&mut self, places: &[KeyPlace]) -> Result<Vec<(String, Key)>> {
        let mut taken = Vec::new();
        for KeyPlace { track, time } in places {
            let hint = suggest(track, self.clip.tracks.keys().map(String::as_str));
            let keys = self
                .clip
                .tracks
                .get_mut(track)
                .ok_or_else(|| refuse(format!("there is no track \"{track}\"{hint}")))?;
            let found: Vec<Key> = keys
                .extract_if(.., |key| time.is_none_or(|time| (key.time - time).abs() < SAME_TIME))
                .collect();
            if let Some(time) = time.filter(|_| found.is_empty()) {
                return Err(refuse(format!("{track} has no key at {time} s")));
            }
            taken.extend(found.into_iter().map(|key| (track.clone(), key)));
        }
        Ok(taken)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
pub struct KeyPlace {
    /// The track's name in the clip's file.
    pub track: String,
    /// The key's time; every key of the track if left out.
    pub time: Option<f32>,
}

/// Move keys in time, or change their easing. They replace those that they land on.
#[derive(Deserialize, JsonSchema)]
pub struct MoveKeys {
    /// The object that has the Timeline.
    pub object: ObjectName,
    /// Each a track and a time.
    pub keys: Vec<KeyPlace>,
    /// How much later. They stop at 0.
    #[serde(default)]
    #[schemars(range(min = -86_400, max = 86_400), extend("unit" = "s"))]
    pub by: f32,
    /// Their new easing.
    pub easing: Option<Easing>,
    /// The clip's name, if the Timeline has several.
    pub clip: Option<String>,
}

impl Command<Workspace> for MoveKeys {
    const NAME: &'static str = "timeline.move";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let mut opened = workspace.open_clip(&self.object, self.clip.as_deref())?;
        let taken = opened.take(&self.keys)?;
        let by = taken.iter().fold(self.by, |by, (_, key)| by.max(-key.time).min(86_400.0 - key.time));
        for (track, key) in taken {
            let (keys, time) =
                (opened.clip.tracks.entry(track).or_default(), ((key.time + by) * 1e4).round() / 1e4);
            keys.retain(|other| (other.time - time).abs() >= SAME_TIME);
            keys.push(Key { time, easing: self.easing.unwrap_or(key.easing), ..key });
        }
        workspace.save_clip(opened, if self.by == 0.0 { "Change the easing of keys" } else { "Move keys" })
    }
}

/// Remove keys from a clip. A track goes with its last key.
#[derive(Deserialize, JsonSchema)]
pub struct RemoveKeys {
    /// The object that has the Timeline.
    pub object: ObjectName,
    /// Each a track and a time.
    pub keys: Vec<KeyPlace>,
    /// The clip's name, if the Timeline has several.
    pub clip: Option<String>,
}

impl Command<Workspace> for RemoveKeys {
    const NAME: &'static str = "timeline.remove";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let mut opened = workspace.open_clip(&self.object, self.clip.as_deref())?;
        opened.take(&self.keys)?;
        workspace.save_clip(opened, "Remove keys")
    }
}
