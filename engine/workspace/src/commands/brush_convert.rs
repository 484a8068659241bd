//! Turning brushes into a model.

use std::collections::BTreeSet;

use diorama_assets::Assets;
use diorama_commands::Transaction;
use diorama_components::{Brush, BrushRole, Model};
use diorama_geometry::Aabb;
use diorama_project::{FileError, display_name, write_atomically};
use diorama_scene::{Body, Handle, Reference, Scene, Transform, json};
use glam::{Affine3A, DAffine3};
use serde_json::json;

use super::{
    Made,
    brush::{brushes_in, remove_brush},
    prelude::*,
};
use crate::{
    names::find_outermost,
    tree_edits::{self, handle_of, parent_from_world},
};

/// Write brushes, with their holes, as one model of the project, and put that in their place. It collides if any of them did.
/// A single brush or group becomes the model. Undo brings the brushes back, and leaves the file.
#[derive(Deserialize, JsonSchema)]
pub struct Convert {
    /// Brushes, or groups of them. Barriers, triggers, cutters of other brushes, and parts that have other components or
    /// are referred to stay as they are.
    pub objects: Vec<ObjectName>,
    /// Where in the project, ending in .glb. It must not exist.
    pub path: String,
}

impl Command<Workspace> for Convert {
    const NAME: &'static str = "brush.convert";
    const ACCESS: Access = Access::Write;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        workspace.refuse_during_play("convert brushes")?;
        let path = workspace.new_path(&self.path)?;
        if !path.ends_with(".glb") {
            return Err(FileError::new(path, "its name must end in .glb").into());
        }
        let (assets, file) = (workspace.assets.clone(), workspace.project.absolute(&path)?);
        let made = workspace.edit(|transaction| {
            let mut brushes = brushes_in(transaction, &self.objects, "Convert")?;
            let scene = transaction.scene();
            let is_guide = |brush: &Brush| matches!(brush.role, BrushRole::Barrier | BrushRole::Trigger);
            brushes.retain(|&it| scene.is_enabled(it) && !scene.get(it).is_some_and(is_guide));
            let roots = find_outermost(scene, &self.objects)?;
            let is_free = |it| {
                scene.get::<Model>(it).is_none()
                    && (scene.get::<Brush>(it).is_none() || brushes.contains(&it))
            };
            let host = Some(roots[0]).filter(|&it| roots.len() == 1 && is_free(it));
            let members = roots.iter().flat_map(|&root| scene.subtree(root));
            let in_use = in_use(scene, members.filter(|&it| Some(it) != host));
            brushes.retain(|it| !in_use.contains(it));
            let origin = scene.world(roots[0]).translation.into();
            let world_from_model = host.map_or(Affine3A::from_translation(origin), |it| scene.world(it));
            let glb = diorama_export::merged_glb(scene, &brushes, world_from_model.inverse(), &assets)
                .map_err(|it| FileError::new(&path, it))?;
            let glb =
                glb.ok_or_else(|| refuse("none of the brushes that can be converted has anything to see"))?;

            let mut patch = json::Object::from_iter([("Model".into(), json!({"source": path}))]);
            if brushes.iter().any(|&it| has_role(scene, it, BrushRole::Solid)) {
                patch.insert("Collider".into(), json!({"shape": "mesh"}));
            }
            let (spared, parent) = (cutters_of_others(scene, &brushes, &assets), scene.parent(roots[0]));
            brushes.retain(|it| !spared.contains(it));
            let id = match host {
                Some(host) => scene.id(host),
                None => {
                    let pose = parent_from_world(scene, parent)? * DAffine3::from_translation(origin.into());
                    let body =
                        Body::named(display_name(&path)).with_transform(Transform::default().rebased(pose).0);
                    tree_edits::create(transaction, parent, body)?
                }
            };
            tree_edits::patch(transaction, handle_of(transaction.scene(), id)?, &patch)?;
            remove_brushes(transaction, &roots, &brushes)?;
            write_atomically(&file, &glb)?;
            Ok(Made { id })
        });
        workspace.assets.forget(&path);
        workspace.files = None;
        made
    }
}

fn has_role(scene: &Scene, object: Handle, role: BrushRole) -> bool {
    scene.get::<Brush>(object).is_some_and(|brush| brush.role == role)
}

/// The cutters among `brushes` that reach some brush which is not.
fn cutters_of_others(scene: &Scene, brushes: &[Handle], assets: &Assets) -> Vec<Handle> {
    let (own, bounds) = (BTreeSet::from_iter(brushes), |it| diorama_shapes::bounds_of(scene, it, assets));
    let others =
        scene.iter::<Brush>().filter(|(it, brush)| !own.contains(it) && brush.role != BrushRole::Cutter);
    let others: Vec<_> = others.map(|(it, _)| bounds(it)).collect();
    // Touching takes nothing away.
    let inside = |it: Aabb| Aabb::from_center_size(it.center(), it.size() - 0.002);
    let cuts = |it: Aabb| others.iter().any(|other| other.intersects(&it));
    brushes
        .iter()
        .copied()
        .filter(|&it| has_role(scene, it, BrushRole::Cutter) && cuts(inside(bounds(it))))
        .collect()
}

/// Those of the objects that do more than show, with all below them.
fn in_use(scene: &Scene, objects: impl Iterator<Item = Handle>) -> BTreeSet<Handle> {
    let mut named = BTreeSet::new();
    for kind in scene.registry().types().iter().filter(|kind| kind.shape.holds(Reference::Object)) {
        for mut value in scene.owners(kind.id).filter_map(|owner| scene.component_json(owner, kind.id)) {
            kind.shape.visit_references(&mut value, Reference::Object, &mut |id| {
                named.extend(id.parse().ok().and_then(|id| scene.find(id)));
            });
        }
    }
    let only_shows = |id| matches!(scene.registry().get(id).info.name, "Transform" | "Brush" | "Entity");
    let used = objects.filter(|it| named.contains(it) || !scene.component_ids(*it).all(only_shows));
    used.flat_map(|it| scene.subtree(it)).collect()
}

/// Objects that are left with nothing in them go too.
fn remove_brushes(transaction: &mut Transaction<'_>, roots: &[Handle], brushes: &[Handle]) -> Result<()> {
    let (scene, brushes) = (transaction.scene(), BTreeSet::from_iter(brushes));
    let members = roots.iter().flat_map(|&root| scene.subtree(root));
    let members: Vec<_> =
        members.filter(|it| brushes.contains(it) || scene.child_count(Some(*it)) > 0).collect();
    for object in members.into_iter().rev() {
        if brushes.contains(&object) {
            remove_brush(transaction, object)?;
        }
        let scene = transaction.scene();
        if scene.component_ids(object).count() + scene.child_count(Some(object)) == 1 {
            tree_edits::delete(transaction, &[object])?;
        }
    }
    Ok(())
}
