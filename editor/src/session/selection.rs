//! Which objects are selected.

use diorama_scene::{Handle, ObjectId, Scene};
use glam::Vec3;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Selection {
    /// Those that are gone stay listed, so that undoing a deletion selects them again.
    ids: Vec<ObjectId>,
    handles: Vec<Handle>,
    members: FxHashSet<Handle>,
    with_descendants: Vec<Handle>,
    revision: u64,
}

impl Selection {
    /// The latest last.
    pub fn handles(&self) -> &[Handle] {
        &self.handles
    }

    pub fn living_ids(&self, scene: &Scene) -> Vec<ObjectId> {
        self.ids.iter().copied().filter(|&id| scene.find(id).is_some()).collect()
    }

    /// The one whose origin and axes the gizmo takes.
    pub fn active(&self) -> Option<Handle> {
        self.handles.last().copied()
    }

    pub fn with_descendants(&self) -> &[Handle] {
        &self.with_descendants
    }

    pub fn contains(&self, object: Handle) -> bool {
        self.members.contains(&object)
    }

    /// Whether the object moves when the selection does.
    pub fn carries(&self, scene: &Scene, object: Handle) -> bool {
        self.contains(object) || scene.ancestors(object).any(|ancestor| self.contains(ancestor))
    }

    /// Changes whenever the selection does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The mean of the origins of the outermost.
    pub fn middle(&self, scene: &Scene) -> Vec3 {
        let roots = scene.outermost(&self.handles);
        roots.iter().map(|&root| Vec3::from(scene.world(root).translation)).sum::<Vec3>()
            / roots.len().max(1) as f32
    }

    pub fn set(&mut self, scene: &Scene, objects: impl IntoIterator<Item = Handle>) {
        self.set_ids(scene, objects.into_iter().map(|object| scene.id(object)).collect());
    }

    pub fn set_ids(&mut self, scene: &Scene, ids: Vec<ObjectId>) {
        self.ids = ids;
        self.revision += 1;
        self.refresh(scene);
    }

    pub fn add(&mut self, scene: &Scene, objects: impl IntoIterator<Item = Handle>) {
        let all: Vec<Handle> = self.handles.iter().copied().chain(objects).collect();
        self.set(scene, all);
    }

    pub fn toggle(&mut self, scene: &Scene, object: Handle) {
        let others = self.handles.iter().copied().filter(|&other| other != object);
        let all: Vec<Handle> = others.chain((!self.contains(object)).then_some(object)).collect();
        self.set(scene, all);
    }

    /// After objects have come, gone or moved in the tree.
    pub(super) fn refresh(&mut self, scene: &Scene) {
        self.members.clear();
        let found = self.ids.iter().filter_map(|&id| scene.find(id));
        let handles: Vec<Handle> = found.filter(|&object| self.members.insert(object)).collect();
        let all = scene.outermost(&handles).into_iter().flat_map(|root| scene.subtree(root)).collect();
        if (&handles, &all) != (&self.handles, &self.with_descendants) {
            (self.handles, self.with_descendants) = (handles, all);
            self.revision += 1;
        }
    }
}
