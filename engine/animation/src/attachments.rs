//! Keeps objects on the bones of their parents' models.

use diorama_components::BoneAttachment;
use diorama_scene::{Handle, Scene, Transform};
use glam::Affine3A;
use serde::{Deserialize, Serialize};

use crate::{Animation, forget_the_gone, owners};

/// How an object sits on its bone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grip {
    bone: String,
    bone_from_object: Affine3A,
    /// Any other transform is someone else's doing, and says how it is to sit in the rest pose.
    written: Transform,
}

impl Animation {
    pub fn attach(&mut self, scene: &mut Scene) {
        forget_the_gone::<BoneAttachment, _>(&mut self.attachments, scene);
        for (_, object) in owners::<BoneAttachment>(scene) {
            self.attach_one(scene, object);
        }
    }

    fn attach_one(&mut self, scene: &mut Scene, object: Handle) -> Option<()> {
        let (carrier, name, own) =
            (scene.parent(object)?, &scene.get::<BoneAttachment>(object)?.bone, *scene.transform(object));
        let rig = &self.casts.loaded(scene, carrier)?.rig;
        let (bone, id) = (rig.bone_named(name)?, scene.id(object));
        let known = self.attachments.get(&id).filter(|grip| grip.written == own && grip.bone == *name);
        let bone_from_object = known.map_or_else(
            || rig.rest_pose().model_from_bones[bone].inverse() * own.parent_from_local(),
            |grip| grip.bone_from_object,
        );
        let place = self.pose(scene, carrier, 0.0)?.model_from_bones[bone] * bone_from_object;
        let (scale, rotation, position) =
            (place.matrix3.determinant().is_normal()).then(|| place.to_scale_rotation_translation())?;
        let bone = name.clone();
        scene.set_transform(object, Transform { position, rotation: rotation.normalize(), scale }).ok()?;
        self.attachments.insert(id, Grip { bone, bone_from_object, written: *scene.transform(object) });
        Some(())
    }
}
