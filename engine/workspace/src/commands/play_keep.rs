//! Brings what happened in a game over to the scene that it was started from.

use diorama_commands::{Direction, Transaction};
use diorama_scene::{Body, Edit, Handle, ObjectId, Registry, Scene, Transform, json, text};
use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::tree_edits;

pub(super) fn register(table: &mut Table) {
    table.add::<Keep>();
}

/// After play.stop, keep changes from that game in the scene, as one undo step.
#[derive(Deserialize, JsonSchema)]
pub struct Keep {
    /// Objects to keep as they were when the game stopped. If left out, the edits made during play are kept instead.
    #[serde(default)]
    pub objects: Vec<ObjectName>,
}

#[derive(Serialize)]
pub struct Kept {
    /// How many edits were to objects that the scene does not have.
    pub skipped: usize,
}

impl Command<Workspace> for Keep {
    const NAME: &'static str = "play.keep";
    const ACCESS: Access = Access::Edit;
    type Output = Kept;

    fn run(self, workspace: &mut Workspace) -> Result<Kept> {
        let (copied, scene) = (workspace.copied_in_play.clone(), workspace.scene()?);
        let of_instance = |original| scene.find(original).is_some_and(|it| holds_instance(scene, it));
        let copies: Vec<_> = copied
            .into_iter()
            .map(|(id, original)| Copied { id, original, is_of_instance: of_instance(original) })
            .collect();
        let run = workspace.last_run().ok_or_else(|| refuse("no game of this scene has been stopped"))?;
        if !self.objects.is_empty() {
            let played = run.scene.snapshot();
            let mut objects =
                self.objects.iter().map(|name| name.find(&played)).collect::<Result<Vec<_>>>()?;
            objects.sort_by(|&a, &b| played.cmp_tree_order(a, b));
            let outermost = played.outermost(&objects);
            let plain = workspace.edit(|transaction| {
                transaction.label("Keep objects as they were in play");
                let mut new_ids = FxHashMap::default();
                for object in objects {
                    keep_state(transaction, &played, object, outermost.contains(&object), &mut new_ids)?;
                }
                tree_edits::redirect_references(transaction, &new_ids)?;
                let kept = |id| new_ids.get(&id).copied();
                let renamed = |it: Copied| {
                    Some(Copied {
                        id: kept(it.id)?,
                        original: kept(it.original).unwrap_or(it.original),
                        ..it
                    })
                };
                relink_copies(transaction, copies.into_iter().filter_map(renamed).collect())
            })?;
            warn_of_plain(workspace, plain);
            return Ok(Kept { skipped: 0 });
        }

        let mut edits = Vec::new();
        for step in &run.edits {
            edits.extend(
                step.edits(Direction::Redo)?.into_iter().zip(step.edits(Direction::Undo)?.into_iter().rev()),
            );
        }
        if edits.is_empty() {
            return Err(refuse("no edits from that game are left to keep"));
        }
        let (skipped, plain) = workspace.edit(|transaction| {
            transaction.label("Keep edits from play");
            let failed =
                edits.into_iter().filter_map(|(edit, inverse)| repeat(transaction, edit, inverse).err());
            let skipped = failed.count();
            Ok((skipped, relink_copies(transaction, copies)?))
        })?;
        warn_of_plain(workspace, plain);
        workspace.last_run.iter_mut().for_each(|run| run.edits.clear());
        if skipped > 0 {
            workspace.warn(
                "play.not_kept",
                format!("Edits left out, as their objects are not in the scene: {skipped}"),
            );
        }
        Ok(Kept { skipped })
    }
}

struct Copied {
    id: ObjectId,
    original: ObjectId,
    /// Known before the edits are repeated, since one of them may delete the original.
    is_of_instance: bool,
}

impl Workspace {
    pub(super) fn note_copies(&mut self, ids: &[ObjectId], originals: impl IntoIterator<Item = ObjectId>) {
        if self.play.is_some() {
            self.copied_in_play.extend(ids.iter().copied().zip(originals));
        }
    }
}

fn holds_instance(scene: &Scene, root: Handle) -> bool {
    scene.subtree(root).any(|it| scene.link(it).is_some())
}

fn warn_of_plain(workspace: &mut Workspace, names: Vec<String>) {
    for name in names {
        workspace.warn(
            "play.not_kept",
            format!("{name} is kept as plain objects, as it no longer matches its original."),
        );
    }
}

/// Every field of an object, in the form that a patch has.
fn fields(registry: &Registry, body: &Body) -> json::Object {
    let own = [
        ("name", body.name.as_str().into()),
        ("tag", body.tag.as_str().into()),
        ("active", body.active.into()),
    ];
    let components =
        registry.types().iter().filter_map(|kind| Some((kind.info.name, body.component_json(kind.id)?)));
    own.into_iter().chain(components).map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Sets only the fields that differ, so that where physics had taken an object stays behind.
fn patch_between(transaction: &mut Transaction<'_>, object: Handle, old: &Body, new: &Body) -> Result<()> {
    let registry = transaction.scene().registry();
    let patch = json::difference(&fields(registry, old), &fields(registry, new));
    if patch.is_empty() { Ok(()) } else { tree_edits::patch(transaction, object, &patch) }
}

fn repeat(transaction: &mut Transaction<'_>, edit: Edit, inverse: Edit) -> Result<()> {
    let scene = transaction.scene();
    let placed = |transform| Body::named("").with_transform(transform);
    let (id, old, new) = match (inverse, edit) {
        (Edit::Rewrite { body: old, .. }, Edit::Rewrite { object, body: new }) => {
            let read = |text: &str| {
                text::read_object(scene.registry(), object, text).map(|it| it.body).map_err(refuse)
            };
            let (old, body) = (read(&old)?, read(&new)?);
            // Only the command that makes an instance sees it as one, so nothing has moved it yet.
            if body.link.is_some() {
                return transaction.apply(Edit::Rewrite { object, body: new });
            }
            (object, old, body)
        }
        (Edit::Place { transform: old, .. }, Edit::Place { object, transform: new }) => {
            (object, placed(old), placed(new))
        }
        (_, Edit::Remove { objects }) => {
            let present: Vec<Handle> = objects.iter().filter_map(|&id| scene.find(id)).collect();
            let roots = scene.outermost(&present);
            return tree_edits::delete(transaction, &roots);
        }
        (_, other) => return transaction.apply(other),
    };
    let object = tree_edits::handle_of(scene, id)?;
    patch_between(transaction, object, &old, &new)
}

/// Replaces each duplicate of an instance, which a game holds as plain objects, by an instance. Gives the names of
/// those whose tree or bulk data differs, and which stay plain.
fn relink_copies(transaction: &mut Transaction<'_>, copies: Vec<Copied>) -> Result<Vec<String>> {
    let (mut new_ids, mut plain) = (FxHashMap::<ObjectId, ObjectId>::default(), Vec::new());
    for Copied { id, original, is_of_instance } in copies {
        let scene = transaction.scene();
        let original = scene.find(*new_ids.get(&original).unwrap_or(&original));
        let is_wanted = is_of_instance || original.is_some_and(|it| holds_instance(scene, it));
        let Some(copy) = scene.find(id).filter(|_| is_wanted) else { continue };
        let outline = |root| scene.subtree(root).map(|it| (scene.child_count(Some(it)), scene.bulk(it)));
        let Some(original) = original.filter(|&it| outline(copy).eq(outline(it))) else {
            plain.push(scene.name(copy).to_owned());
            continue;
        };
        let old: Vec<_> = scene.subtree(copy).map(|it| (scene.id(it), scene.body(it))).collect();
        let (parent, index, registry) =
            (scene.parent(copy), scene.sibling_index(copy), scene.registry().clone());
        let made = tree_edits::duplicate(transaction, &[original], &mut Default::default())?[0];
        let root = tree_edits::handle_of(transaction.scene(), made)?;
        tree_edits::reparent(transaction, &[root], parent, Some(index))?;
        tree_edits::delete(transaction, &[copy])?;
        let scene = transaction.scene();
        let members: Vec<_> =
            scene.subtree(tree_edits::handle_of(scene, made)?).map(|it| scene.id(it)).collect();
        new_ids.extend(old.iter().map(|it| it.0).zip(members.iter().copied()));
        for ((_, mut body), id) in old.into_iter().zip(members) {
            body.redirect(&registry, |target| new_ids.get(&target).copied());
            let member = tree_edits::handle_of(transaction.scene(), id)?;
            patch_between(transaction, member, &transaction.scene().body(member), &body)?;
        }
    }
    tree_edits::redirect_references(transaction, &new_ids).map(|()| plain)
}

/// An object that the game made is copied into the scene, with what is inside it.
fn keep_state(
    transaction: &mut Transaction<'_>,
    played: &Scene,
    object: Handle,
    is_outermost: bool,
    new_ids: &mut FxHashMap<ObjectId, ObjectId>,
) -> Result<()> {
    let scene = transaction.scene();
    let own = scene.find(played.id(object));
    let parent = own.map_or_else(|| scene.find(played.id(played.parent(object)?)), |own| scene.parent(own));
    let mut body = played.body(object);
    if parent.map(|it| scene.id(it)) != played.parent(object).map(|it| played.id(it)) {
        let new_from_old = tree_edits::parent_from_world(scene, parent)?
            * tree_edits::wide_world(played, played.parent(object));
        body.transform = Transform::rebased(&body.transform, new_from_old).0;
    }
    match own {
        Some(own) => {
            let cells = scene.bulk(own).edits_to(scene.id(own), played.bulk(object));
            patch_between(transaction, own, &transaction.scene().body(own), &body)?;
            transaction.apply_all(cells)
        }
        None if !is_outermost && parent.is_none() => Ok(()),
        None => {
            let mut records = played
                .extract(&[object], true, |old| *new_ids.entry(old).or_insert_with(|| transaction.new_id()))
                .records;
            records[0].body.transform = body.transform;
            tree_edits::insert(transaction, records, |_| parent, None).map(drop)
        }
    }
}
