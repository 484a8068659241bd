//! Making and shaping brushes. Points and distances are in the world.

use diorama_commands::Transaction;
use diorama_components::{Brush, BrushRole};
use diorama_modelling::brush::{Block, Primitive, blocks};
use diorama_scene::{Body, Handle, ObjectId, Scene, Transform};
use diorama_shapes::brush::Plane;
use glam::{DAffine3, DVec3};

use super::{Made, MadeMany, component::asset_path, prelude::*};
use crate::{
    names::{NameSource, find_optional, find_outermost, subject},
    tree_edits::{self, handle_of, parent_from_world, set_component, wide_world},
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

/// A new brush in the same pose as `like`, beside it in the tree.
fn add_beside(transaction: &mut Transaction<'_>, like: Handle, brush: Brush) -> Result<ObjectId> {
    let scene = transaction.scene();
    let (parent, name) =
        (scene.parent(like), NameSource::default().unique(scene, scene.parent(like), scene.name(like)));
    let body = Body::named(&name).with_transform(*scene.transform(like)).with(scene.registry().value(brush));
    tree_edits::create(transaction, parent, body)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Box,
    Wedge,
    Cylinder,
    Stairs,
    Arch,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    #[default]
    North,
    East,
    South,
    West,
}

/// Make a brush that fills a box. Stairs and arches are groups of brushes.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Create {
    /// One corner of the box.
    #[schemars(with = "[f64; 3]", extend("unit" = "m"))]
    pub from: DVec3,
    /// The opposite corner.
    #[schemars(with = "[f64; 3]", extend("unit" = "m"))]
    pub to: DVec3,
    /// A box if left out.
    #[serde(default)]
    pub form: Form,
    /// The way that a wedge or stairs rise, and that an arch is walked through. North is −Z, and east is +X.
    #[serde(default)]
    pub heading: Heading,
    /// The sides of a cylinder, the steps of stairs or the stones of an arch. If left out: 16, one for each 25 cm, and 8.
    #[schemars(range(min = 1, max = 128))]
    pub count: Option<u32>,
    /// How thick an arch is; a sixth of its width if left out.
    #[schemars(range(min = 0.001), extend("unit" = "m"))]
    pub thickness: Option<f64>,
    /// Solid if left out. A cutter makes a hole in the brushes that it overlaps.
    pub role: Option<BrushRole>,
    /// An image or a material of the project.
    pub material: Option<String>,
    /// Its name. Without one it is named after what it is.
    pub name: Option<String>,
    /// Its parent. Without one it is at the top level.
    pub parent: Option<ObjectName>,
}

impl Create {
    /// The brushes that it would make, with their origins at the box's lowest corner.
    pub fn brushes(&self) -> Result<Vec<Brush>> {
        let (size, role) = ((self.to - self.from).abs(), self.role.unwrap_or(BrushRole::Solid));
        let forward = [DVec3::NEG_Z, DVec3::X, DVec3::Z, DVec3::NEG_X][self.heading as usize];
        let width = size.dot(forward.cross(DVec3::Y).abs());
        let primitive = match self.form {
            Form::Box => Primitive::Box,
            Form::Wedge => Primitive::Wedge,
            Form::Cylinder => Primitive::Cylinder { sides: self.count.unwrap_or(16).max(3) },
            Form::Stairs => Primitive::Stairs {
                steps: self.count.unwrap_or((size.y / 0.25 - 1e-6).ceil().clamp(1.0, 128.0) as u32),
            },
            Form::Arch => Primitive::Arch {
                segments: self.count.unwrap_or(8).max(2),
                thickness: self.thickness.unwrap_or((width / 6.0).min(size.y / 2.0)),
            },
        };
        let material = self.material.as_deref().map(Into::into);
        let brush = |faces| Brush { role, faces, material: material.clone(), ..Brush::default() };
        Ok(blocks(primitive, size, forward)?.into_iter().map(brush).collect())
    }
}

impl Command<Workspace> for Create {
    const NAME: &'static str = "brush.create";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(mut self, workspace: &mut Workspace) -> Result<Made> {
        self.material = self.material.map(|path| asset_path(workspace, &path)).transpose()?;
        let mut brushes = self.brushes()?;
        let (kind, part) = match self.form {
            _ if self.role == Some(BrushRole::Cutter) => ("Cutter", "Part"),
            Form::Box => ("Brush", ""),
            Form::Wedge => ("Wedge", ""),
            Form::Cylinder => ("Cylinder", ""),
            Form::Stairs => ("Stairs", "Step"),
            Form::Arch => ("Arch", "Stone"),
        };
        workspace.edit(|transaction| {
            let (scene, registry) = (transaction.scene(), transaction.scene().registry().clone());
            let parent = find_optional(scene, &self.parent)?;
            let name = self.name.unwrap_or_else(|| NameSource::default().unique(scene, parent, kind));
            let pose = parent_from_world(scene, parent)? * DAffine3::from_translation(self.from.min(self.to));
            let mut body = Body::named(&name).with_transform(Transform::default().rebased(pose).0);
            if brushes.len() == 1 {
                body.set(registry.value(brushes.remove(0)));
            }
            transaction.label(format!("Create {name}"));
            let id = tree_edits::create(transaction, parent, body)?;
            let group = handle_of(transaction.scene(), id)?;
            for (number, brush) in (1..).zip(brushes) {
                let body = Body::named(&format!("{part} {number}")).with(registry.value(brush));
                tree_edits::create(transaction, Some(group), body)?;
            }
            Ok(Made { id })
        })
    }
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
            add_beside(transaction, object, new.brush).map(|id| Made { id })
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
                    ids.push(add_beside(transaction, object, front.brush)?);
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
                let (block, registry) =
                    (block_of(transaction.scene(), object)?, transaction.scene().registry().clone());
                let walls = block
                    .hollowed(self.thickness.unwrap_or(0.25))
                    .map_err(about(transaction.scene(), object))?;
                for (face, wall) in walls {
                    let name = match face {
                        "top" => "Ceiling".to_owned(),
                        "bottom" => "Floor".to_owned(),
                        other => format!("Wall {other}"),
                    };
                    tree_edits::create(
                        transaction,
                        Some(object),
                        Body::named(&name).with(registry.value(wall.brush)),
                    )?;
                }
                tree_edits::patch(
                    transaction,
                    object,
                    &[("Brush".to_owned(), serde_json::Value::Null)].into_iter().collect(),
                )?;
            }
            Ok(Done {})
        })
    }
}
