//! Shaping brushes. Points and distances are in the world.

use diorama_commands::Transaction;
use diorama_components::{Brush, Collider, Model};
use diorama_modelling::brush::Block;
use diorama_scene::{Body, Handle, ObjectId, Scene, Transform};
use diorama_shapes::brush::Plane;
use glam::{DAffine3, DVec3};

pub use super::brush_forms::{Create, Form, Heading};
use super::{Made, MadeMany, prelude::*};
use crate::{
    names::{NameSource, find_outermost, subject},
    tree_edits::{self, set_component, wide_world},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Create>().add::<Push>().add::<Extrude>().add::<MoveVertices>();
    table.add::<Clip>().add::<Mirror>().add::<Hollow>();
}

/// Names the brush in a refusal.
pub(super) fn about(scene: &Scene, object: Handle) -> impl Fn(String) -> diorama_commands::CommandError {
    move |reason| refuse(format!("cannot change {}: {reason}", scene.name(object)))
}

pub(super) fn block_of(scene: &Scene, object: Handle) -> Result<Block> {
    let brush =
        scene.get::<Brush>(object).ok_or_else(|| refuse(format!("{} is not a brush", scene.name(object))))?;
    Block::new(brush, wide_world(scene, Some(object))).map_err(about(scene, object))
}

/// The brushes at and below the named objects, which the step is then named after.
pub(super) fn brushes_in(
    transaction: &mut Transaction<'_>,
    names: &[ObjectName],
    verb: &str,
) -> Result<Vec<Handle>> {
    let scene = transaction.scene();
    let roots = find_outermost(scene, names)?;
    let members = roots.iter().flat_map(|&root| scene.subtree(root));
    let (brushes, subject): (Vec<_>, _) =
        (members.filter(|&it| scene.get::<Brush>(it).is_some()).collect(), subject(scene, &roots));
    if brushes.is_empty() {
        return Err(refuse(format!("there is no brush in {subject}")));
    }
    transaction.label(format!("{verb} {subject}"));
    Ok(brushes)
}

/// And its Collider, which would become a box, unless it has a model to fit.
pub(super) fn remove_brush(transaction: &mut Transaction<'_>, object: Handle) -> Result<()> {
    let collider = transaction.scene().get::<Model>(object).is_none().then_some("Collider");
    let removal =
        ["Brush"].into_iter().chain(collider).map(|name| (name.into(), serde_json::Value::Null)).collect();
    tree_edits::patch(transaction, object, &removal).map(drop)
}

/// A new brush that was made from `like`, beside it in the tree.
fn add_beside(transaction: &mut Transaction<'_>, like: Handle, block: &Block) -> Result<ObjectId> {
    let scene = transaction.scene();
    let ((brush, shift), mut pose) = (block.recentred()?, *scene.transform(like));
    pose.position += pose.rotation * (pose.scale * shift);
    let (parent, name) =
        (scene.parent(like), NameSource::default().unique(scene, scene.parent(like), scene.name(like)));
    let body = piece_of(scene, like, &name, brush).with_transform(pose);
    tree_edits::create(transaction, parent, body)
}

/// With the friction and the layer of the brush that it is made from.
fn piece_of(scene: &Scene, like: Handle, name: &str, brush: Brush) -> Body {
    let mut body = Body::named(name).with(scene.registry().value(brush));
    scene.get::<Collider>(like).into_iter().for_each(|it| body.set(scene.registry().value(it.clone())));
    body
}

/// Move one face of a brush along its normal.
#[derive(Deserialize, JsonSchema)]
pub struct Push {
    /// An id, or a path of names such as /Level/Wall.
    pub object: ObjectName,
    /// Its name, as brush.info lists it: top, bottom, north, south, east, west and so on.
    pub face: String,
    /// Outward, or below zero inward.
    #[schemars(extend("unit" = "m"))]
    pub distance: f64,
}

impl Command<Workspace> for Push {
    const NAME: &'static str = "brush.push";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            let (scene, object) = (transaction.scene(), self.object.find(transaction.scene())?);
            let pushed =
                block_of(scene, object)?.pushed(&self.face, self.distance).map_err(about(scene, object))?;
            transaction.label(format!("Resize {}", scene.name(object)));
            set_component(transaction, object, &pushed.brush).map(|()| Done {})
        })
    }
}

/// Make a new brush that stands on one face of another.
#[derive(Deserialize, JsonSchema)]
pub struct Extrude {
    #[serde(flatten)]
    pub of: Push,
}

impl Command<Workspace> for Extrude {
    const NAME: &'static str = "brush.extrude";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        workspace.edit(|transaction| {
            let (scene, object) = (transaction.scene(), self.of.object.find(transaction.scene())?);
            let new = block_of(scene, object)?
                .extruded(&self.of.face, self.of.distance)
                .map_err(about(scene, object))?;
            transaction.label(format!("Extrude {}", scene.name(object)));
            add_beside(transaction, object, &new).map(|id| Made { id })
        })
    }
}

/// Move vertices of brushes; an edge by its two. It is refused if a brush would not stay convex.
#[derive(Deserialize, JsonSchema)]
pub struct MoveVertices {
    /// Brushes, or groups of them.
    pub objects: Vec<ObjectName>,
    /// Where the vertices are now. Each brush that has one there follows.
    #[schemars(with = "Vec<[f64; 3]>")]
    pub vertices: Vec<DVec3>,
    /// How far they move.
    #[schemars(with = "[f64; 3]", extend("unit" = "m"))]
    pub offset: DVec3,
}

impl Command<Workspace> for MoveVertices {
    const NAME: &'static str = "brush.move_vertices";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            let mut unmatched = self.vertices.clone();
            for object in brushes_in(transaction, &self.objects, "Reshape")? {
                let block = block_of(transaction.scene(), object)?;
                unmatched.retain(|&point| !block.has_vertex_at(point));
                if self.offset != DVec3::ZERO && self.vertices.iter().any(|&point| block.has_vertex_at(point))
                {
                    let moved = block
                        .with_vertices_moved(&self.vertices, self.offset)
                        .map_err(about(transaction.scene(), object))?;
                    set_component(transaction, object, &moved.brush)?;
                }
            }
            unmatched.first().map_or(Ok(Done {}), |point| {
                Err(refuse(format!("there is no vertex at {point}: see brush.info")))
            })
        })
    }
}

/// Cut brushes with a plane, and remove what is in front of it.
#[derive(Deserialize, JsonSchema)]
pub struct Clip {
    /// Brushes, or groups of them. Those that the plane does not pass through stay as they are.
    pub objects: Vec<ObjectName>,
    /// Any point on the plane.
    #[schemars(with = "[f64; 3]", extend("unit" = "m"))]
    pub point: DVec3,
    /// The way that the plane's front faces.
    #[schemars(with = "[f64; 3]")]
    pub normal: DVec3,
    /// Keep what is in front too, as new brushes.
    #[serde(default)]
    pub split: bool,
}

impl Command<Workspace> for Clip {
    const NAME: &'static str = "brush.clip";
    const ACCESS: Access = Access::Edit;
    type Output = MadeMany;

    fn run(self, workspace: &mut Workspace) -> Result<MadeMany> {
        let plane =
            Plane::through(self.point, self.normal).ok_or_else(|| refuse("the normal has no direction"))?;
        workspace.edit(|transaction| {
            let mut ids = Vec::new();
            for object in brushes_in(transaction, &self.objects, if self.split { "Split" } else { "Clip" })? {
                let scene = transaction.scene();
                let Some([back, front]) =
                    block_of(scene, object)?.split(plane).map_err(about(scene, object))?
                else {
                    continue;
                };
                ids.push(scene.id(object));
                set_component(transaction, object, &back.brush)?;
                if self.split {
                    ids.push(add_beside(transaction, object, &front)?);
                }
            }
            if ids.is_empty() {
                Err(refuse("the plane passes through none of the brushes"))
            } else {
                Ok(MadeMany { ids })
            }
        })
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

/// Flip brushes along an axis of the world, within the box that they fill together.
#[derive(Deserialize, JsonSchema)]
pub struct Mirror {
    /// Brushes, or groups of them.
    pub objects: Vec<ObjectName>,
    /// The axis that is reversed.
    pub axis: Axis,
}

impl Command<Workspace> for Mirror {
    const NAME: &'static str = "brush.mirror";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            let objects = brushes_in(transaction, &self.objects, "Mirror")?;
            let blocks =
                objects.iter().map(|&it| block_of(transaction.scene(), it)).collect::<Result<Vec<_>>>()?;
            let axis = DVec3::AXES[self.axis as usize];
            let span = |block: &Block| {
                let along = block.solid.vertices.iter().map(|&it| block.world.transform_point3(it).dot(axis));
                along.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)])
            };
            let [low, high] =
                blocks.iter().map(span).fold([f64::MAX, f64::MIN], |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
            let flip =
                DAffine3::from_translation(axis * (low + high)) * DAffine3::from_scale(1.0 - 2.0 * axis);
            for (object, block) in objects.into_iter().zip(blocks) {
                // Its origin goes along, so that the gizmo stays at the brush. An ancestor may have moved it already.
                let now = wide_world(transaction.scene(), Some(object)).translation - block.world.translation;
                let shift = axis * (low + high - span(&block).iter().sum::<f64>()) - now;
                if shift.length() > 1e-6 {
                    tree_edits::move_in_world(transaction, object, DAffine3::from_translation(shift))?;
                }
                let scene = transaction.scene();
                let flipped =
                    block.transformed(flip, wide_world(scene, Some(object))).map_err(about(scene, object))?;
                set_component(transaction, object, &flipped.brush)?;
            }
            Ok(Done {})
        })
    }
}

/// Turn each brush into a room: a group with a wall inside each of its faces.
#[derive(Deserialize, JsonSchema)]
pub struct Hollow {
    /// Brushes, or groups of them.
    pub objects: Vec<ObjectName>,
    /// How thick the walls are; 0.25 if left out.
    #[schemars(range(min = 0.001), extend("unit" = "m"))]
    pub thickness: Option<f64>,
}

impl Command<Workspace> for Hollow {
    const NAME: &'static str = "brush.hollow";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            for object in brushes_in(transaction, &self.objects, "Hollow")? {
                let block = block_of(transaction.scene(), object)?;
                let walls = block
                    .hollowed(self.thickness.unwrap_or(0.25))
                    .map_err(about(transaction.scene(), object))?;
                for (face, wall) in walls {
                    let name = match face {
                        "top" => "Ceiling".to_owned(),
                        "bottom" => "Floor".to_owned(),
                        other => format!("Wall {other}"),
                    };
                    let (brush, shift) = wall.recentred()?;
                    let body = piece_of(transaction.scene(), object, &name, brush)
                        .with_transform(Transform::at(shift));
                    tree_edits::create(transaction, Some(object), body)?;
                }
                remove_brush(transaction, object)?;
            }
            Ok(Done {})
        })
    }
}
