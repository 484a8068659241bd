//! What scatter and splines share: many copies of one model.

use std::sync::Arc;

use diorama_assets::ModelAsset;
use diorama_components::CopyCollider;
use glam::{Affine3A, Quat, Vec3};

use crate::{Look, Solid};

/// A trunk's width, as a share of its model's.
const TRUNK: f32 = 0.2;

pub(crate) fn look(model: Arc<ModelAsset>, poses: Vec<Affine3A>) -> Option<Look> {
    (!poses.is_empty() && model.bounds.is_finite()).then_some(Look {
        model,
        copies: Some(poses),
        is_coated: false,
    })
}

pub(crate) fn solid(look: Look, collider: CopyCollider) -> Option<Solid> {
    let (center, size) = (look.model.bounds.center(), look.model.bounds.size());
    let placed = |size, center| {
        let model_from_unit = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, center);
        look.poses().iter().map(|pose| *pose * model_from_unit).collect()
    };
    let width = size.x.max(size.z) * TRUNK;
    match collider {
        CopyCollider::None => None,
        CopyCollider::Box => Some(Solid::Boxes(placed(size, center))),
        CopyCollider::Trunk => {
            Some(Solid::Cylinders(placed(Vec3::new(width, size.y, width), Vec3::Y * center.y)))
        }
    }
}
