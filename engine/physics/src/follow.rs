//! Reads the scene's change list, and brings the objects that it names up to date.

use diorama_components::{CharacterController, Collider, Joint, Model, PhysicsSettings, RigidBody};
use diorama_scene::{Change, ChangeKind, ComponentId, Handle, ObjectId, Scene};
use rustc_hash::FxHashSet;

use crate::{GRAVITY, Physics};

/// The components that physics reads.
struct Kinds {
    bodies: [Option<ComponentId>; 2],
    collider: Option<ComponentId>,
    /// Those that a collider fits.
    looks: [Option<ComponentId>; 2],
    /// Those that concern more than their own object.
    shared: [Option<ComponentId>; 2],
}

impl Physics {
    pub(crate) fn follow(&mut self, scene: &Scene) {
        let mut changed = std::mem::take(&mut self.outdated);
        let models_changed = self.shapes.drop_if_stale();
        let unread = std::mem::take(&mut self.unread);
        if changed.is_empty() && unread.is_empty() && !models_changed && self.cursor == scene.cursor() {
            return;
        }
        changed.extend(self.generated.shapes.follow(scene));
        let registry = scene.registry();
        let kinds = Kinds {
            bodies: [registry.id_of::<RigidBody>(), registry.id_of::<CharacterController>()],
            collider: registry.id_of::<Collider>(),
            looks: [registry.id_of::<Model>(), registry.id_of::<diorama_components::Sprite>()],
            shared: [registry.id_of::<Joint>(), registry.id_of::<PhysicsSettings>()],
        };
        let own_kinds = [kinds.collider, kinds.bodies[0], kinds.bodies[1]];
        let is_rearranged = match scene.changes_since(self.cursor).filter(|_| !models_changed) {
            Some(changes) => {
                let matters = |change: &&Change| {
                    change.kind != ChangeKind::Placed
                        || self.was_physical.get(change.handle.index()) == Some(&true)
                };
                list_affected(scene, &kinds, unread.iter().chain(changes).filter(matters), &mut changed)
            }
            None => {
                changed.extend(self.bodies.keys().chain(self.solids.keys()));
                changed.extend(own_kinds.into_iter().flatten().flat_map(|kind| scene.owners(kind)));
                changed.extend(self.generated.objects());
                self.shapes.preload(scene);
                true
            }
        };
        self.cursor = scene.cursor();

        let maps: Vec<Handle> =
            changed.iter().copied().filter(|&it| self.tile_collider_count(it) > 0).collect();
        // An object that is in the simulation may have been deleted.
        let id_if_physical =
            |object: Handle| match own_kinds.into_iter().flatten().any(|it| scene.has(object, it)) {
                true => Some(scene.id(object)),
                false => self
                    .bodies
                    .get(&object)
                    .map(|body| body.id)
                    .or_else(|| Some(self.solids.get(&object)?.id))
                    .or_else(|| self.generated.id_of(scene, object)),
            };
        let mut changed: Vec<(ObjectId, bool, Handle)> = (changed.into_iter())
            .filter_map(|object| Some((id_if_physical(object)?, scene.is_alive(object), object)))
            .collect();
        changed.sort_unstable();
        changed.dedup();
        self.was_physical.resize(scene.slot_count().max(self.was_physical.len()), false);
        for &(id, _, object) in &changed {
            self.was_physical[object.index()] = true;
            self.update_body(scene, object);
            if self.bodies.contains_key(&object) || self.characters.contains_key(&id) {
                self.update_character(scene, id);
            }
        }
        self.follow_tilemaps(scene, maps);
        for &(.., object) in &changed {
            self.update_solid(scene, object, models_changed);
            self.update_generated(scene, object, models_changed);
        }
        if is_rearranged {
            self.update_joints(scene);
            self.update_gravity(scene);
        }
        self.shapes.drop_unused();
    }

    fn update_gravity(&mut self, scene: &Scene) {
        let active = scene.iter::<PhysicsSettings>().filter(|(object, _)| scene.is_enabled(*object));
        let first = active.min_by(|a, b| scene.cmp_tree_order(a.0, b.0));
        let gravity = first.map_or(GRAVITY, |(_, settings)| settings.gravity.map(|it| it.clamp(-1e4, 1e4)));
        if std::mem::replace(&mut self.world.gravity, gravity) != gravity {
            self.world.wake_up_all(true);
        }
    }
}

/// Says whether joints or gravity may have changed too.
fn list_affected<'a>(
    scene: &Scene,
    kinds: &Kinds,
    changes: impl Iterator<Item = &'a Change>,
    affected: &mut Vec<Handle>,
) -> bool {
    let (mut regrouped, mut is_rearranged) = (FxHashSet::default(), false);
    for &Change { handle, kind } in changes {
        // These decide which body the colliders further down belong to.
        let reaches_descendants = match kind {
            ChangeKind::Placed => false,
            ChangeKind::Created | ChangeKind::Deleted | ChangeKind::Toggled => {
                is_rearranged = true;
                false
            }
            ChangeKind::Moved => true,
            ChangeKind::Labelled
            | ChangeKind::Bulk
            | ChangeKind::ComponentChanged(ComponentId::TRANSFORM) => continue,
            ChangeKind::ComponentAdded(id)
            | ChangeKind::ComponentChanged(id)
            | ChangeKind::ComponentRemoved(id) => {
                let is_body = kinds.bodies.contains(&Some(id));
                is_rearranged |= kinds.shared.contains(&Some(id));
                if !is_body && Some(id) != kinds.collider && !kinds.looks.contains(&Some(id)) {
                    continue;
                }
                is_body
            }
        };
        is_rearranged |= reaches_descendants;
        if !reaches_descendants || !scene.is_alive(handle) {
            affected.push(handle);
        } else if !regrouped.contains(&handle) {
            affected.extend(scene.subtree(handle).filter(|&object| regrouped.insert(object)));
        }
    }
    is_rearranged
}
