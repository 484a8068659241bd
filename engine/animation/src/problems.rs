//! What keeps an object's animation from playing as it is written.

use diorama_assets::Assets;
use diorama_assets::data::{Data, Keyframes, StateMachine, TrackName};
use diorama_assets::rig::Rig;
use diorama_components::{Animator, BoneAttachment, Model, Timeline};
use diorama_scene::{Handle, Scene, suggest};

use crate::cast::offered;
use crate::keys::Address;
use crate::timelines::target_of;

/// Each as a message that names the file, where one is at fault.
pub fn problems(scene: &Scene, assets: &Assets, object: Handle) -> Vec<String> {
    let mut found = Vec::new();
    if let Some((model, animator)) = scene.get::<Model>(object).zip(scene.get::<Animator>(object)) {
        of_animator(assets, model, animator, &mut found);
    }
    if let Some(timeline) = scene.get::<Timeline>(object) {
        found.extend(lacks("the Timeline", "clip", &timeline.clip, timeline.clips.keys()));
        for path in timeline.clips.values().map(|path| path.as_str()) {
            match &assets.get::<Data<Keyframes>>(path).value {
                Ok(Data(clip)) => found
                    .extend(of_keyframes(scene, object, clip).into_iter().map(|it| format!("{path}: {it}"))),
                Err(message) => found.push(message.clone()),
            }
        }
    }
    if let Some(BoneAttachment { bone }) = scene.get(object) {
        let model = scene.parent(object).and_then(|parent| scene.get::<Model>(parent));
        match model.and_then(|model| assets.model(model.source.as_str()).rig.clone()) {
            Some(rig) => {
                found.extend(lacks("the parent's model", "bone", bone, rig.bones.iter().map(|it| &it.name)))
            }
            None => found.push("a BoneAttachment needs a parent whose model has bones".into()),
        }
    }
    found
}

/// An empty name asks for nothing.
fn lacks<'a>(
    owner: &str,
    noun: &str,
    name: &str,
    known: impl Iterator<Item = &'a String> + Clone,
) -> Option<String> {
    let is_missing = !name.is_empty() && known.clone().all(|known| known != name);
    is_missing
        .then(|| format!("{owner} has no {noun} \"{name}\"{}", suggest(name, known.map(String::as_str))))
}

fn of_animator(assets: &Assets, model: &Model, animator: &Animator, found: &mut Vec<String>) {
    let source = model.source.as_str();
    let Some(own) = assets.model(source).rig.clone() else {
        return found.push(format!("{source} has no bones and no clips for the Animator to play"));
    };
    let names: Vec<String> = offered(assets, &own, animator).into_iter().map(|(name, ..)| name).collect();
    let clips = [&animator.clip].into_iter().chain(animator.events.values().map(|event| &event.clip));
    found.extend(clips.filter_map(|clip| lacks(source, "clip", clip, names.iter())));
    for path in animator.libraries.iter().map(|path| path.as_str()) {
        let rig = assets.model(path).rig.clone().unwrap_or_default();
        let mut channels = rig.clips.iter().flat_map(|clip| &clip.channels);
        if !channels.any(|channel| own.bone_named(&rig.bones[channel.bone].name).is_some()) {
            found.push(format!("{path} has no clip for a bone that {source} has"));
        }
    }
    if let Some(path) = animator.machine.as_ref().map(|path| path.as_str()) {
        match &assets.get::<Data<StateMachine>>(path).value {
            Ok(Data(machine)) => found.extend(
                of_machine(machine, (&own, &names), source).into_iter().map(|it| format!("{path}: {it}")),
            ),
            Err(message) => found.push(message.clone()),
        }
    }
}

fn of_machine(machine: &StateMachine, (rig, names): (&Rig, &[String]), source: &str) -> Vec<String> {
    let mut found = Vec::new();
    for layer in &machine.layers {
        let (states, transitions) = (layer.states.values(), layer.transitions.iter());
        let clips =
            states.clone().flat_map(|state| state.blend.iter().map(|point| &point.clip).chain([&state.clip]));
        found.extend(clips.filter_map(|clip| lacks(source, "clip", clip, names.iter())));
        found.extend(
            layer
                .mask
                .iter()
                .filter_map(|bone| lacks(source, "bone", bone, rig.bones.iter().map(|it| &it.name))),
        );
        let named = transitions.clone().flat_map(|it| [&it.from, &it.to]).chain([&layer.start]);
        found.extend(named.filter_map(|state| {
            lacks(&format!("the layer {}", layer.name), "state", state, layer.states.keys())
        }));
        let read = transitions
            .flat_map(|it| &it.conditions)
            .map(|it| &it.parameter)
            .chain(states.map(|it| &it.blend_by));
        found.extend(
            read.filter_map(|parameter| lacks("it", "parameter", parameter, machine.parameters.keys())),
        );
    }
    found.dedup();
    found
}

fn of_keyframes(scene: &Scene, owner: Handle, clip: &Keyframes) -> Vec<String> {
    let of_track = |(name, keys): (&String, &Vec<diorama_assets::data::Key>)| {
        let TrackName { target, field } = TrackName::parse(name);
        let check = || {
            let object = target_of(scene, owner, target)
                .ok_or_else(|| format!("the Timeline has no target \"{target}\""))?;
            let address = Address::find(scene.registry(), field)?;
            address
                .read(scene, object)
                .ok_or_else(|| format!("{} lacks that component", scene.name_path(object)))?;
            keys.iter().try_for_each(|key| address.field.check("a key", &key.value))?;
            match keys {
                _ if keys.is_empty() => Err("it has no keys".to_owned()),
                _ if !keys.is_sorted_by(|a, b| a.time < b.time) => {
                    Err("the times of its keys are not in order".into())
                }
                _ => Ok(()),
            }
        };
        check().err().map(|cause| format!("the track {name}: {cause}"))
    };
    let is_empty = clip.tracks.is_empty() && clip.events.is_empty();
    clip.tracks.iter().filter_map(of_track).chain(is_empty.then(|| "it has no keys".to_owned())).collect()
}
