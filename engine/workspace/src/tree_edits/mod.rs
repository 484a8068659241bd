//! Changes that several commands share, each right for the scene's own objects and for parts of instances alike.

mod placement;
mod pose;
mod widgets;

use diorama_commands::{Result, Transaction};
use diorama_scene::{Body, Edit, Handle, ObjectId, Override, Record, Scene, json};
pub(crate) use placement::{group, reorder, reparent};
pub use pose::subtree_bounds;
pub(crate) use pose::{move_in_world, parent_from_world, set_transform, wide_world};
use rustc_hash::FxHashMap;
pub(crate) use widgets::slide_widgets;

use crate::names::NameSource;

/// The handle of an object that an earlier edit of the transaction made or replaced.
pub(crate) fn handle_of(scene: &Scene, id: ObjectId) -> Result<Handle> {
    Ok(scene.find(id).ok_or(diorama_scene::SceneError::NoSuchObject(id))?)
}

pub(crate) fn patch(transaction: &mut Transaction<'_>, object: Handle, patch: &json::Object) -> Result<()> {
    transaction.apply(transaction.scene().patch_edit(object, patch)?)
}

/// Gives an object's component this value. On an instance, only the fields that differ become overrides.
pub(crate) fn set_component<T: diorama_scene::Component>(
    transaction: &mut Transaction<'_>,
    object: Handle,
    value: &T,
) -> Result<()> {
    let scene = transaction.scene();
    let kind = scene.registry().get(scene.registry().value(T::default()).id());
    let named = |fields| json::Object::from_iter([(kind.info.name.to_owned(), fields)]);
    let old = scene.component_json(object, kind.id).map(named).unwrap_or_default();
    patch(transaction, object, &json::difference(&old, &named(json::to_value(value))))
}

/// Changes the overrides of an instance or a part.
pub(crate) fn change_override(
    transaction: &mut Transaction<'_>,
    object: Handle,
    change: impl FnOnce(&mut Override),
) -> Result<()> {
    let mut changes = transaction.scene().override_of(object).cloned().unwrap_or_default();
    change(&mut changes);
    transaction.apply_all(transaction.scene().override_edit(object, changes))
}

/// Adds one object as the last child of `parent`.
pub(crate) fn create(
    transaction: &mut Transaction<'_>,
    parent: Option<Handle>,
    body: Body,
) -> Result<ObjectId> {
    let id = transaction.new_id();
    let records = vec![Record { id, parent: None, order: Default::default(), body }];
    insert(transaction, records, |_| parent, None).map(|_| id)
}

/// Adds records. Each that has no parent goes last under `parent_of` its index, with a unique name if `names`
/// is given. Returns the ids of those.
pub(crate) fn insert(
    transaction: &mut Transaction<'_>,
    mut records: Vec<Record>,
    parent_of: impl Fn(usize) -> Option<Handle>,
    mut names: Option<&mut NameSource>,
) -> Result<Vec<ObjectId>> {
    let scene = transaction.scene();
    let mut last_keys = FxHashMap::default();
    let mut roots = Vec::new();
    for (index, record) in records.iter_mut().enumerate().filter(|(_, record)| record.parent.is_none()) {
        let parent = parent_of(index);
        let last = last_keys
            .get(&parent)
            .or_else(|| scene.children(parent).next_back().map(|last| scene.order(last)));
        record.order = placement::key_after(last)?;
        record.parent = parent.map(|parent| scene.path(parent));
        if let Some(names) = &mut names {
            record.body.name = names.unique(scene, parent, &record.body.name).into();
        }
        last_keys.insert(parent, record.order.clone());
        roots.push(record.id);
    }
    if !records.is_empty() {
        transaction.apply(Edit::insert(scene.registry(), &records))?;
    }
    Ok(roots)
}

/// Copies subtrees, each to the end of its original's siblings. Returns the ids of the copies of `roots`.
pub(crate) fn duplicate(
    transaction: &mut Transaction<'_>,
    roots: &[Handle],
    names: &mut NameSource,
) -> Result<Vec<ObjectId>> {
    let count: usize = roots.iter().map(|&root| transaction.scene().subtree(root).count()).sum();
    let mut ids = (0..count).map(|_| transaction.new_id()).collect::<Vec<_>>().into_iter();
    let scene = transaction.scene();
    let records = scene.extract(roots, false, |old| ids.next().unwrap_or(old)).records;
    let parents: Vec<_> = roots.iter().map(|&root| scene.parent(root)).collect();
    supply_nested_prefabs(transaction, roots);
    insert(transaction, records, |index| parents[index], Some(names))
}

/// Gives the scene the prefabs that its instances at or above `roots` use inside, for when those come out.
pub(crate) fn supply_nested_prefabs(transaction: &mut Transaction<'_>, roots: &[Handle]) {
    for &root in roots {
        let scene = transaction.scene();
        let Some(prefab) = scene.instance_of(root).and_then(|instance| scene.template(instance)).cloned()
        else {
            continue;
        };
        for path in prefab.prefab_paths() {
            prefab
                .prefab(path)
                .into_iter()
                .for_each(|source| transaction.supply_prefab(path, source.clone()));
        }
    }
}

/// Deletes subtrees, none inside another. A part of an instance is deleted by an override.
pub(crate) fn delete(transaction: &mut Transaction<'_>, roots: &[Handle]) -> Result<()> {
    let scene = transaction.scene();
    let (parts, mut own): (Vec<Handle>, Vec<Handle>) =
        roots.iter().partition(|&&root| scene.origin(root).is_some());
    let mut pending = parts.clone();
    while let Some(part) = pending.pop() {
        for child in scene.children(Some(part)) {
            if scene.origin(child).is_some() { &mut pending } else { &mut own }.push(child);
        }
    }
    transaction.apply(Edit::Remove { objects: own.iter().map(|&object| scene.id(object)).collect() })?;
    parts.into_iter().try_for_each(|part| {
        change_override(transaction, part, |changes| changes.insert(Override::REMOVED, true.into()))
    })
}

/// Replaces an instance, or a part, by objects of the scene's own with the same ids, looks and places.
pub(crate) fn make_own(transaction: &mut Transaction<'_>, object: Handle) -> Result<Handle> {
    let scene = transaction.scene();
    let id = scene.id(object);
    let mut records = scene.extract(&[object], true, |id| id).records;
    records[0].parent = scene.written_parent(object);
    supply_nested_prefabs(transaction, &[object]);
    delete(transaction, &[object])?;
    transaction.apply(Edit::insert(transaction.scene().registry(), &records))?;
    handle_of(transaction.scene(), id)
}

/// Gives some of the scene's own objects new ids, which references to them follow. Returns each id that changed,
/// those of their parts included, with the new one.
pub(crate) fn renew_ids(
    transaction: &mut Transaction<'_>,
    objects: &[Handle],
) -> Result<FxHashMap<ObjectId, ObjectId>> {
    let fresh: FxHashMap<ObjectId, ObjectId> =
        objects.iter().map(|&object| (transaction.scene().id(object), transaction.new_id())).collect();
    let scene = transaction.scene();
    let roots = scene.outermost(objects);
    let mut extract = scene.extract(&roots, false, |id| fresh.get(&id).copied().unwrap_or(id));
    extract
        .records
        .iter_mut()
        .zip(&roots)
        .for_each(|(record, &root)| record.parent = scene.written_parent(root));
    let insert = Edit::insert(scene.registry(), &extract.records);
    delete(transaction, &roots)?;
    transaction.apply(insert)?;
    extract.new_ids.retain(|old, new| old != new);
    redirect_references(transaction, &extract.new_ids).map(|()| extract.new_ids)
}

/// Points every reference in the scene at what `new_ids` has for its target, if anything.
pub(crate) fn redirect_references(
    transaction: &mut Transaction<'_>,
    new_ids: &FxHashMap<ObjectId, ObjectId>,
) -> Result<()> {
    if new_ids.is_empty() {
        return Ok(());
    }
    let scene = transaction.scene();
    let registry = scene.registry().clone();
    let referring = registry.types().iter().filter(|kind| kind.shape.holds(diorama_scene::Reference::Object));
    let owners = referring
        .flat_map(|kind| scene.owners(kind.id))
        .map(|owner| scene.instance_of(owner).unwrap_or(owner));
    for owner in owners.collect::<std::collections::BTreeSet<Handle>>() {
        let mut body = transaction.scene().body(owner);
        body.redirect(&registry, |target| new_ids.get(&target).copied());
        transaction.apply(Edit::rewrite(&registry, transaction.scene().id(owner), &body))?;
    }
    Ok(())
}
