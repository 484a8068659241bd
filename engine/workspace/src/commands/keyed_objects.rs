//! Keeps keyed motion right as objects are copied, get another parent or become a prefab.

use std::collections::{BTreeMap, BTreeSet};

use diorama_animation::{relative, timelines};
use diorama_assets::data::{DataFile, Keyframes, TrackName};
use diorama_commands::{FileChange, Transaction};
use diorama_components::Timeline;
use diorama_scene::{Handle, ObjectId, Scene};
use glam::Affine3A;

use super::{prelude::*, timeline::Opened};

/// An object whose keys are in its parent's space, and that space.
struct Keyed {
    id: ObjectId,
    path: String,
    space: Affine3A,
    /// Whether only the space's scale matters to them.
    is_relative: bool,
}

impl Workspace {
    /// The objects' own clips become relative with the edit, to play as before. What cannot is warned of.
    pub(super) fn edit_with_clips<T>(
        &mut self,
        objects: Vec<Handle>,
        change: impl FnOnce(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        let (scene, mut clips, mut warnings) = (self.scene()?, BTreeMap::new(), BTreeSet::new());
        let timelines =
            objects.iter().filter_map(|&it| Some((scene.id(it), scene.get::<Timeline>(it)?.clone())));
        for (id, timeline) in timelines.collect::<Vec<_>>() {
            for name in timeline.clips.keys() {
                let Ok(Opened { owner, path, text, clip, .. }) = self.open_clip(&id.into(), Some(name))
                else {
                    continue;
                };
                if clip.relative || !relative::has_own_pose(&clip) || clips.contains_key(&path) {
                    continue;
                }
                let own = made_for(&clip, self.scene()?, owner);
                if self.suits_every_user(&path, &clip, &own)? {
                    clips.insert(
                        path.clone(),
                        FileChange { path, before: Some(text), after: Some(own.text()) },
                    );
                } else {
                    warnings.insert(format!("{path} is shared with objects that stand elsewhere, so it plays in the parent's space"));
                }
            }
        }
        let keyed = self.keyed_among(&objects)?;
        let outcome = self.edit(|transaction| {
            clips.into_values().for_each(|clip| transaction.change_file(clip));
            change(transaction)
        })?;
        let scene = self.scene()?;
        for Keyed { id, path, space, is_relative } in keyed {
            // One that has gone is now a part of a new prefab.
            let now = scene.find(id).map(|it| scene.world_of_parent(scene.parent(it)));
            let scale = |space: Affine3A| space.to_scale_rotation_translation().0;
            let is_same = match is_relative {
                true => now.is_none_or(|now| scale(now).abs_diff_eq(scale(space), 1e-4)),
                false => now.is_some_and(|now| now.abs_diff_eq(space, 1e-4)),
            };
            if !is_same {
                warnings.insert(format!(
                    "the keys in {path} count in a parent's space that has changed: look at them again"
                ));
            }
        }
        warnings.iter().for_each(|warning| self.warn("timeline.moved", warning));
        Ok(outcome)
    }

    /// Whether `converted` is what each object that plays the clip needs, in any scene or prefab.
    fn suits_every_user(&mut self, path: &str, clip: &Keyframes, converted: &Keyframes) -> Result<bool> {
        let listing = self.fresh_listing();
        let uses = self.usage(&listing).uses.into_iter().filter(|it| it.path == path && it.object.is_some());
        for file in uses.map(|it| it.file).collect::<BTreeSet<_>>() {
            let scene = self.ready_document(&file)?.scene();
            let mut users =
                scene.iter::<Timeline>().filter(|(_, it)| it.clips.values().any(|it| it.as_str() == path));
            if users.any(|(user, _)| made_for(clip, scene, user) != *converted) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn keyed_among(&mut self, objects: &[Handle]) -> Result<Vec<Keyed>> {
        let (assets, objects) = (self.assets.clone(), BTreeSet::from_iter(objects));
        let (scene, mut keyed) = (self.scene()?, Vec::new());
        let is_involved = |(owner, timeline): &(Handle, &Timeline)| {
            let targets = timeline.targets.values().filter_map(|it| scene.find(it.0));
            targets.chain([*owner]).any(|it| objects.contains(&it))
        };
        for (owner, timeline) in scene.iter::<Timeline>().filter(is_involved) {
            for (name, path) in &timeline.clips {
                let loaded = timelines::clip_of(timeline, &assets, name);
                let clip = loaded.iter().flat_map(|it| it.value.as_ref());
                for track in clip.flat_map(|it| it.0.tracks.keys()).map(|it| TrackName::parse(it)) {
                    let object = timelines::target_of(scene, owner, track.target);
                    let is_relative = track.target.is_empty();
                    let matters = track.field.starts_with("Transform.")
                        && !(is_relative && track.field.ends_with("rotation"));
                    keyed.extend(object.filter(|it| matters && objects.contains(it)).map(|it| Keyed {
                        id: scene.id(it),
                        path: path.as_str().into(),
                        space: scene.world_of_parent(scene.parent(it)),
                        is_relative,
                    }));
                }
            }
        }
        Ok(keyed)
    }
}

fn made_for(clip: &Keyframes, scene: &Scene, object: Handle) -> Keyframes {
    let mut clip = clip.clone();
    relative::convert(&mut clip, scene.transform(object));
    clip
}
