//! Moving objects in the tree.

use diorama_assets::Assets;
use diorama_commands::{Result, Transaction, refuse};
use diorama_components::{Layout, Stretch, Widget};
use diorama_geometry::Aabb;
use diorama_scene::{Body, Edit, Handle, ObjectId, OrderKey, Transform};

use super::{change_override, create, handle_of, make_own, pose};
use crate::names::NameSource;

pub(super) fn key_after(last: Option<&OrderKey>) -> Result<OrderKey> {
    OrderKey::between(last, None)
        .ok_or_else(|| refuse("the last sibling's order key is the highest there is: lower it"))
}

/// Moves objects, none inside another, under `parent` at `index` among its other children, keeping their
/// world poses. Returns a warning for each thing that could not be kept.
pub(crate) fn reparent(
    transaction: &mut Transaction<'_>,
    objects: &[Handle],
    parent: Option<Handle>,
    index: Option<usize>,
) -> Result<Vec<String>> {
    let scene = transaction.scene();
    if let Some(parent) = parent {
        let holds_parent = |object: Handle| {
            object == parent
                || scene.children(Some(object)).next().is_some()
                    && scene.ancestors(parent).any(|it| it == object)
        };
        if let Some(&object) = objects.iter().find(|&&object| holds_parent(object)) {
            return Err(refuse(format!(
                "{} cannot go inside itself: that would make a cycle",
                scene.name_path(object)
            )));
        }
    }

    let mut warnings = Vec::new();
    let last_start = scene.child_count(parent).saturating_sub(objects.len());
    let places = index.unwrap_or(last_start).min(last_start)..;
    if objects.iter().zip(places).all(|(&object, place)| scene.child_at(parent, place) == Some(object)) {
        return Ok(warnings);
    }
    for (&object, order) in objects.iter().zip(keys_at(transaction, parent, index, objects, objects.len())?) {
        let scene = transaction.scene();
        if scene.parent(object) == parent {
            reorder(transaction, object, order)?;
            continue;
        }
        let name = scene.name(object).to_owned();
        let new_from_old =
            pose::parent_from_world(scene, parent)? * pose::wide_world(scene, scene.parent(object));
        let (transform, sheared) = scene.transform(object).rebased(new_from_old);
        if sheared {
            warnings.push(format!("{name} kept its position but not its exact shape: that would need shear under its new parent."));
        }
        let mut object = object;
        if scene.origin(object).is_some() {
            warnings.push(format!(
                "{name} left its place in a prefab instance, and no longer follows the prefab."
            ));
            object = make_own(transaction, object)?;
        }
        let scene = transaction.scene();
        transaction.apply(Edit::Move {
            object: scene.id(object),
            parent: parent.map(|parent| scene.path(parent)),
            order,
        })?;
        pose::set_transform(transaction, object, transform)?;
    }
    Ok(warnings)
}

/// Puts objects, none inside another, under a new parent in the middle of their footprint and in the place
/// of the first. Returns its id, and the warnings of [`reparent`].
pub(crate) fn group(
    transaction: &mut Transaction<'_>,
    assets: &Assets,
    mut objects: Vec<Handle>,
    name: Option<&str>,
) -> Result<(ObjectId, Vec<String>)> {
    let scene = transaction.scene();
    objects.sort_by(|&a, &b| scene.cmp_tree_order(a, b));
    let &first = objects.first().ok_or_else(|| refuse("there is nothing to group"))?;
    let each = objects.iter().map(|&object| pose::subtree_bounds(scene, assets, object));
    let bounds = each.fold(Aabb::EMPTY, Aabb::union);
    let foot = (bounds.center().with_y(bounds.min.y) * 1000.0).round() / 1000.0;
    let (parent, index) = (scene.parent(first), scene.sibling_index(first));
    let name = name.map_or_else(|| NameSource::default().unique(scene, parent, "Group"), str::to_owned);
    let position = pose::parent_from_world(scene, parent)?.transform_point3(foot.as_dvec3()).as_vec3();

    let mut body = Body::named(&name).with_transform(Transform::at(position));
    // A widget is placed by its parent, so the group stands in for the one that they had.
    if let Some(parent) =
        parent.filter(|&it| scene.get::<Widget>(it).is_some() && scene.get::<Widget>(first).is_some())
    {
        let layout = scene.get::<Layout>(parent).map(|it| Layout { padding: [0.0; 4], ..*it });
        let stretch = if layout.is_some() { Stretch::None } else { Stretch::Both };
        body.set(scene.registry().value(Widget { stretch, ..Widget::default() }));
        layout.into_iter().for_each(|layout| body.set(scene.registry().value(layout)));
    }
    let id = create(transaction, parent, body)?;
    let group = handle_of(transaction.scene(), id)?;
    reparent(transaction, &[group], parent, Some(index))?;
    Ok((id, reparent(transaction, &objects, Some(group), None)?))
}

/// `count` order keys at `index` among the children of `parent` other than `moving`; at the end if `None`.
fn keys_at(
    transaction: &mut Transaction<'_>,
    parent: Option<Handle>,
    index: Option<usize>,
    moving: &[Handle],
    count: usize,
) -> Result<Vec<OrderKey>> {
    let scene = transaction.scene();
    let mut skipped: Vec<usize> = moving
        .iter()
        .filter(|&&object| scene.parent(object) == parent)
        .map(|&object| scene.sibling_index(object))
        .collect();
    skipped.sort_unstable();
    let other_at = |index: usize| {
        scene.child_at(parent, skipped.iter().fold(index, |index, &skip| index + usize::from(skip <= index)))
    };
    let others = scene.child_count(parent) - skipped.len();
    let index = index.unwrap_or(others).min(others);
    let before = index.checked_sub(1).and_then(other_at).map(|sibling| scene.order(sibling));

    // Siblings added on two branches can share a key. Those in the way get new ones too.
    let mut displaced = Vec::new();
    let mut keys = loop {
        let after = other_at(index + displaced.len());
        match (
            OrderKey::spread(before, after.map(|sibling| scene.order(sibling)), count + displaced.len()),
            after,
        ) {
            (Some(keys), _) => break keys,
            (None, Some(after)) => displaced.push(after),
            (None, None) => {
                return key_after(before).and(Err(refuse("there is no room left among these siblings")));
            }
        }
    };
    for (sibling, order) in displaced.into_iter().zip(keys.split_off(count)) {
        reorder(transaction, sibling, order)?;
    }
    Ok(keys)
}

pub(crate) fn reorder(transaction: &mut Transaction<'_>, object: Handle, order: OrderKey) -> Result<()> {
    let scene = transaction.scene();
    if scene.origin(object).is_some() {
        return change_override(transaction, object, |changes| {
            changes.insert("order", order.as_str().into())
        });
    }
    transaction.apply(Edit::Move { object: scene.id(object), parent: scene.written_parent(object), order })
}
