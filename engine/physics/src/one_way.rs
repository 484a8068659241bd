//! Colliders that stop only what comes down on them.

use glam::Vec3;
use rapier3d::prelude::{ActiveHooks, Collider, ContactModificationContext};

/// How far from straight up a contact may point, in radians.
const STEEPEST: f32 = 0.8;
/// How far below a platform's top a character's feet may be and still stand on it, in metres.
const ALLOWANCE: f32 = 0.05;

/// No other collider has this hook, so it also tells which are one-way.
pub(crate) fn hooks(is_one_way: bool) -> ActiveHooks {
    if is_one_way { ActiveHooks::MODIFY_SOLVER_CONTACTS } else { ActiveHooks::empty() }
}

fn is_one_way(collider: &Collider) -> bool {
    collider.active_hooks().contains(ActiveHooks::MODIFY_SOLVER_CONTACTS)
}

/// For a character whose feet are at that height. `ground` is what it stood on, which may have risen since.
pub(crate) fn stops_character(collider: &Collider, feet: f32, is_ground: bool) -> bool {
    !is_one_way(collider) || is_ground || collider.compute_aabb().maxs.y <= feet + ALLOWANCE
}

pub(crate) fn keep_contacts_from_above(context: &mut ContactModificationContext<'_>) {
    let first = &context.colliders[context.collider1];
    let outward = if is_one_way(first) { Vec3::Y } else { Vec3::NEG_Y };
    context.update_as_oneway_platform(first.position().rotation.inverse() * outward, STEEPEST);
}
