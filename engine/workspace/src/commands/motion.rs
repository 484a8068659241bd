//! State machines, particle profiles and links.

use diorama_animation::keys::Address;
use diorama_assets::data::{Data, DataFile, ParticleProfile, State, StateMachine};
use diorama_components::{
    Animator, AudioSource, Collider, Emitter, Link, LinkAction, LinkEvent, Links, Timeline,
};
use diorama_scene::{Handle, Reference, Scene, json};
use serde_json::{Value, json};

use super::{
    component::{asset_path, checked_values},
    files::Created,
    prelude::*,
};
use crate::tree_edits;

/// A model with more clips would start as a wall of states.
const MOST_FIRST_STATES: usize = 8;

pub(super) fn register(table: &mut Table) {
    table.add::<NewStates>().add::<NewParticles>().add::<CreateLink>();
}

fn create<T: DataFile>(workspace: &mut Workspace, path: &str, file: &T) -> Result<Created> {
    if !path.ends_with(T::SUFFIX) {
        return Err(refuse(format!("the path of a {} ends in {}", T::NOUN, T::SUFFIX)));
    }
    workspace.create_file(path, &file.text())
}

/// Create a state machine, for asset.set to change and an Animator to use.
#[derive(Deserialize, JsonSchema)]
pub struct NewStates {
    /// Where in the project, ending in .states.json. It must not exist.
    pub path: String,
    /// An object with an Animator. The machine starts with a state for each of its clips, if they are few.
    pub like: Option<ObjectName>,
}

impl Command<Workspace> for NewStates {
    const NAME: &'static str = "asset.new_states";
    const ACCESS: Access = Access::Write;
    type Output = Created;

    fn run(self, workspace: &mut Workspace) -> Result<Created> {
        let (assets, mut machine) = (workspace.assets.clone(), StateMachine::default());
        if let Some(name) = self.like {
            let scene = workspace.scene()?;
            let object = name.find(scene)?;
            let (mut clips, own) =
                (diorama_animation::clip_names(scene, &assets, object), scene.get::<Animator>(object));
            let first =
                own.map(|it| it.clip.clone()).filter(|it| clips.contains(it)).or(clips.first().cloned());
            if clips.len() > MOST_FIRST_STATES {
                clips = first.iter().cloned().collect();
            }
            let state = |(index, clip): (usize, String)| {
                let position = [(index / 4 + 1) as f32 * 240.0, (index % 4) as f32 * 80.0];
                (clip.clone(), State { clip, position, ..State::default() })
            };
            machine.layers[0].states = clips.into_iter().enumerate().map(state).collect();
            machine.layers[0].start = first.unwrap_or_default();
        }
        create(workspace, &self.path, &machine)
    }
}

/// Create a particle profile, for asset.set to change and an Emitter to use.
#[derive(Deserialize, JsonSchema)]
pub struct NewParticles {
    /// Where in the project, ending in .particles.json. It must not exist.
    pub path: String,
    /// A profile to copy, such as builtin:fire, builtin:smoke, builtin:sparks or builtin:dust.
    pub like: Option<String>,
}

impl Command<Workspace> for NewParticles {
    const NAME: &'static str = "asset.new_particles";
    const ACCESS: Access = Access::Write;
    type Output = Created;

    fn run(self, workspace: &mut Workspace) -> Result<Created> {
        let original = self.like.map(|path| asset_path(workspace, &path)).transpose()?;
        let original = original.map(|path| workspace.assets.get::<Data<ParticleProfile>>(&path));
        let profile =
            original.map(|it| it.value.as_ref().map(|data| data.0.clone()).map_err(refuse)).transpose()?;
        create(workspace, &self.path, &profile.unwrap_or_default())
    }
}

/// Make what happens to one object act on another. What is left out is guessed from what the two have.
#[derive(Deserialize, JsonSchema)]
pub struct CreateLink {
    /// The object that it happens to.
    pub from: ObjectName,
    /// The object that is acted on.
    pub to: ObjectName,
    /// Fields of the link, such as on, action, name, tag, delay and once.
    #[serde(default)]
    pub values: json::Object,
}

#[derive(Serialize)]
pub struct Linked {
    pub id: diorama_scene::ObjectId,
    /// Its key in the object's `Links.list`.
    pub name: String,
}

impl Command<Workspace> for CreateLink {
    const NAME: &'static str = "link.create";
    const ACCESS: Access = Access::Edit;
    type Output = Linked;

    fn run(self, workspace: &mut Workspace) -> Result<Linked> {
        let mut given = checked_values(workspace, "Links", json!({"list": {"link": self.values}}))?;
        workspace.edit(|transaction| {
            let scene = transaction.scene();
            let (from, to) = (self.from.find(scene)?, self.to.find(scene)?);
            let mut link = json::to_value(&guess(scene, from, to, given["list"]["link"]["file"].as_str()));
            json::apply_patch(&mut link, &given["list"]["link"].take());
            let field = link["name"].as_str().filter(|_| link["action"] == "set_field").unwrap_or_default();
            let tag = Address::find(scene.registry(), field).ok().and_then(|it| it.tag());
            if let Some((tag, text)) = tag.zip(link["value"].as_str()) {
                let is_path = tag == Reference::Object.tag() && text.starts_with('/');
                let name = is_path
                    .then(|| serde_json::from_value::<ObjectName>(text.into()))
                    .transpose()
                    .map_err(refuse)?;
                let object = name.map(|name| name.find(scene)).transpose()?;
                link["value"] = json!({tag: object.map_or(text.into(), |it| scene.id(it).to_string())});
            }
            link.as_object_mut()
                .into_iter()
                .for_each(|fields| fields.retain(|_, value| *value != Value::Null));
            let stem = scene.name(to).to_lowercase();
            let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
            let name = names
                .find(|name| scene.get::<Links>(from).is_none_or(|it| !it.list.contains_key(name)))
                .unwrap_or_default();
            let id = scene.id(from);
            transaction.label(format!("Link {} to {}", scene.name(from), scene.name(to)));
            tree_edits::patch(
                transaction,
                from,
                &json::Object::from_iter([("Links".into(), json!({"list": {&name: link}}))]),
            )?;
            Ok(Linked { id, name })
        })
    }
}

fn guess(scene: &Scene, from: Handle, to: Handle, file: Option<&str>) -> Link {
    let has_clips =
        |object| scene.get::<Timeline>(object).is_some() || scene.get::<Animator>(object).is_some();
    let on = match scene.get::<Collider>(from) {
        _ if scene.get::<diorama_components::Button>(from).is_some() => LinkEvent::Click,
        Some(collider) if collider.trigger => LinkEvent::TriggerEnter,
        _ if has_clips(from) => LinkEvent::ClipEnd,
        Some(_) => LinkEvent::Contact,
        None => LinkEvent::Signal,
    };
    let action = match file {
        Some(file) if file.ends_with(diorama_project::SCENE_SUFFIX) => LinkAction::ChangeScene,
        Some(file) if file.ends_with(diorama_project::PREFAB_SUFFIX) => LinkAction::Spawn,
        Some(_) => LinkAction::PlaySound,
        _ if !scene.is_active(to) => LinkAction::Activate,
        _ if has_clips(to) => LinkAction::PlayClip,
        _ if scene.get::<Emitter>(to).is_some() => LinkAction::Emit,
        _ if scene.get::<AudioSource>(to).is_some() => LinkAction::PlaySound,
        _ if scene.get::<Links>(to).is_some() => LinkAction::Signal,
        _ => LinkAction::Deactivate,
    };
    Link {
        on,
        action,
        target: (to != from).then(|| diorama_scene::ObjectRef(scene.id(to))),
        ..Link::default()
    }
}
