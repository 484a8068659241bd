//! A model's rig with all the clips that it can play: its own, and those of other files.

use std::collections::BTreeMap;
use std::sync::Arc;

use diorama_assets::data::{Data, StateMachine};
use diorama_assets::rig::{Channel, Clip, Property, Rig};
use diorama_assets::{Assets, Cached, ModelAsset, paths};
use diorama_components::{Animator, Model};
use diorama_scene::{AssetRef, Handle, Scene};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use crate::sampling::Moment;

pub(crate) struct Cast {
    pub rig: Arc<Rig>,
    pub clips: BTreeMap<String, BoundClip>,
    /// The names of the clips, the model's own first.
    pub names: Vec<String>,
    machine: Option<Arc<Cached<Data<StateMachine>>>>,
    /// For each layer of the machine, whether it moves each bone.
    pub masks: Vec<Vec<bool>>,
    /// Keeps the model loaded.
    _model: Arc<ModelAsset>,
}

/// A clip whose channels name the bones of the rig that plays it.
pub(crate) struct BoundClip {
    pub duration: f32,
    pub channels: Vec<Channel>,
    pub root: Option<Root>,
}

/// The channel that carries the whole model across the ground.
pub(crate) struct Root {
    pub channel: usize,
    pub model_from_parent: Affine3A,
}

type Needs = (Vec<AssetRef>, Option<AssetRef>);
type Made = (Needs, Option<Arc<Cast>>);

#[derive(Clone, Default)]
pub(crate) struct Casts {
    by_model: FxHashMap<AssetRef, Vec<Made>>,
    generation: u64,
}

impl Casts {
    /// `None` for an object whose model has nothing to move.
    pub fn load(&mut self, scene: &Scene, assets: &Assets, object: Handle) -> Option<Arc<Cast>> {
        if std::mem::replace(&mut self.generation, assets.generation()) != self.generation {
            self.by_model.clear();
        }
        if let Some(known) = self.get(scene, object) {
            return known.clone();
        }
        let (model, animator) = (scene.get::<Model>(object)?, scene.get::<Animator>(object)?);
        let (cast, needs) = (
            Cast::new(assets, model, animator).map(Arc::new),
            (animator.libraries.clone(), animator.machine.clone()),
        );
        self.by_model.entry(model.source.clone()).or_default().push((needs, cast.clone()));
        cast
    }

    /// Of an object that has been stepped.
    pub fn loaded(&self, scene: &Scene, object: Handle) -> Option<&Cast> {
        self.get(scene, object)?.as_deref()
    }

    fn get(&self, scene: &Scene, object: Handle) -> Option<&Option<Arc<Cast>>> {
        let (known, animator) =
            (self.by_model.get(&scene.get::<Model>(object)?.source)?, scene.get::<Animator>(object)?);
        let suits =
            |(libraries, machine): &Needs| *libraries == animator.libraries && *machine == animator.machine;
        known.iter().find(|(needs, _)| suits(needs)).map(|(_, cast)| cast)
    }
}

/// The clips that the object's Animator can play.
pub fn clip_names(scene: &Scene, assets: &Assets, object: Handle) -> Vec<String> {
    let (Some(model), Some(animator)) = (scene.get::<Model>(object), scene.get::<Animator>(object)) else {
        return Vec::new();
    };
    let Some(rig) = assets.model(model.source.as_str()).rig.clone() else { return Vec::new() };
    offered(assets, &rig, animator).into_iter().map(|(name, ..)| name).collect()
}

/// Each clip's name, with the rig that has it and its number there.
pub(crate) fn offered(
    assets: &Assets,
    own: &Arc<Rig>,
    animator: &Animator,
) -> Vec<(String, Arc<Rig>, usize)> {
    let libraries = animator
        .libraries
        .iter()
        .filter_map(|path| Some((path.as_str(), assets.model(path.as_str()).rig.clone()?)));
    let mut all: Vec<(String, Arc<Rig>, usize)> = Vec::new();
    for (path, rig) in [("", own.clone())].into_iter().chain(libraries) {
        let stem = paths::name_of(path).split('.').next().unwrap_or_default();
        for (index, clip) in rig.clips.iter().enumerate() {
            // Some libraries give the one clip of every file the same name.
            let is_free = |name: &&str| !name.is_empty() && all.iter().all(|(taken, ..)| taken != name);
            let names = if rig.clips.len() == 1 && clip.name.contains("mixamo") {
                [stem, &clip.name]
            } else {
                [&clip.name, stem]
            };
            all.extend(names.into_iter().find(is_free).map(|name| (name.to_owned(), rig.clone(), index)));
        }
    }
    all
}

impl Cast {
    pub fn new(assets: &Assets, model: &Model, animator: &Animator) -> Option<Self> {
        let model = assets.model(model.source.as_str());
        let rig = model.rig.clone()?;
        let (offered, rest) = (offered(assets, &rig, animator), rig.rest_pose().model_from_bones);
        let by_name: FxHashMap<&str, usize> =
            rig.bones.iter().enumerate().rev().map(|(index, it)| (it.name.as_str(), index)).collect();
        let bind = |(name, owner, index): &(String, Arc<Rig>, usize)| {
            let bone_for = |bone: usize| {
                if Arc::ptr_eq(owner, &rig) {
                    Some(bone)
                } else {
                    by_name.get(&*owner.bones[bone].name).copied()
                }
            };
            (name.clone(), BoundClip::new(&owner.clips[*index], bone_for, &rig, &rest))
        };
        let mut cast = Self {
            clips: offered.iter().map(bind).collect(),
            names: offered.into_iter().map(|(name, ..)| name).collect(),
            machine: animator.machine.as_ref().map(|path| assets.get(path.as_str())),
            masks: Vec::new(),
            rig: rig.clone(),
            _model: model,
        };
        cast.masks = cast
            .machine()
            .iter()
            .flat_map(|machine| &machine.layers)
            .map(|layer| mask(&rig, &layer.mask))
            .collect();
        Some(cast)
    }

    pub fn machine(&self) -> Option<&StateMachine> {
        self.machine.as_ref()?.value.as_ref().ok().map(|data| &data.0)
    }
}

fn mask(rig: &Rig, names: &[String]) -> Vec<bool> {
    let mut moves = Vec::with_capacity(rig.bones.len());
    for bone in &rig.bones {
        moves.push(
            names.is_empty() || names.contains(&bone.name) || bone.parent.is_some_and(|parent| moves[parent]),
        );
    }
    moves
}

impl BoundClip {
    fn new(clip: &Clip, bone_for: impl Fn(usize) -> Option<usize>, rig: &Rig, rest: &[Affine3A]) -> Self {
        let bound =
            clip.channels.iter().filter_map(|it| Some(Channel { bone: bone_for(it.bone)?, ..it.clone() }));
        let channels: Vec<Channel> = bound.collect();
        let depth = |bone: usize| std::iter::successors(Some(bone), |&bone| rig.bones[bone].parent).count();
        let travels = |(_, it): &(usize, &Channel)| {
            it.property == Property::Position
                && Moment::of(it, 0.0).vector().distance(Moment::of(it, clip.duration).vector()) > 1e-4
        };
        let root = channels.iter().enumerate().filter(travels).min_by_key(|(_, it)| depth(it.bone)).map(
            |(channel, it)| Root {
                channel,
                model_from_parent: rig.bones[it.bone]
                    .parent
                    .map_or(rig.model_from_file, |parent| rest[parent]),
            },
        );
        Self {
            duration: clip.duration,
            root: root.filter(|root| root.model_from_parent.inverse().is_finite()),
            channels,
        }
    }

    /// How far its root has gone across the ground, in model space, after so many times through.
    pub fn travel(&self, progress: f32) -> Vec3 {
        let Some(Root { channel, model_from_parent }) = &self.root else { return Vec3::ZERO };
        let at = |share: f32| Moment::of(&self.channels[*channel], share * self.duration).vector();
        let way = (at(1.0) - at(0.0)) * progress.floor() + at(progress.fract()) - at(0.0);
        model_from_parent.transform_vector3(way).with_y(0.0)
    }
}
