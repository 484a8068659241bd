//! The looks of brushes: what is on their faces and how it lies, and turning them into a model.

use std::collections::BTreeSet;

use diorama_assets::Assets;
use diorama_commands::Transaction;
use diorama_components::{Brush, BrushFace, BrushRole, Collider, ColliderShape, Model};
use diorama_files::Kind;
use diorama_geometry::Aabb;
use diorama_modelling::brush::Block;
use diorama_project::{FileError, display_name, write_atomically};
use diorama_scene::{AssetRef, Body, Handle, ObjectId, Scene, Transform, json};
use glam::{DAffine3, DVec2};
use serde_json::{Value, json};

use super::{
    Made,
    brush::{about, block_of, brushes_in, remove_brush},
    component::asset_path,
    prelude::*,
};
use crate::{
    names::find_outermost,
    tree_edits::{self, parent_from_world, set_component},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Info>().add::<Paint>().add::<Align>().add::<Lock>().add::<Convert>();
}

/// Changes each brush at and below the named objects.
fn change_each(
    workspace: &mut Workspace,
    (objects, verb): (&[ObjectName], &str),
    change: impl Fn(&Block) -> diorama_modelling::Result<Brush>,
) -> Result<Done> {
    workspace.edit(|transaction| {
        for object in brushes_in(transaction, objects, verb)? {
            let brush = change(&block_of(transaction.scene(), object)?)
                .map_err(about(transaction.scene(), object))?;
            set_component(transaction, object, &brush)?;
        }
        Ok(Done {})
    })
}

/// The brush with those faces changed; with none named, all of them.
fn with_faces(
    block: &Block,
    names: &[String],
    change: impl Fn(&str, &BrushFace) -> diorama_modelling::Result<BrushFace>,
) -> diorama_modelling::Result<Brush> {
    let mut brush = block.brush.clone();
    for name in names.iter().chain(block.brush.faces.keys().filter(|_| names.is_empty())) {
        brush.faces.insert(name.clone(), change(name, block.face(name)?.0)?);
    }
    Ok(brush)
}

/// Show a brush's volume, vertices and faces as they are in the world, before anything cuts it.
#[derive(Deserialize, JsonSchema)]
pub struct Info {
    /// An id, or a path of names such as /Level/Wall.
    pub object: ObjectName,
}

impl Command<Workspace> for Info {
    const NAME: &'static str = "brush.info";
    const ACCESS: Access = Access::Read;
    type Output = Value;

    fn run(self, workspace: &mut Workspace) -> Result<Value> {
        let scene = workspace.scene()?;
        let block = block_of(scene, self.object.find(scene)?)?;
        let in_world = |point| json::to_value(&block.world.transform_point3(point).as_vec3());
        let faces = block.faces().map(|(name, face, polygon)| {
            let normal = json::to_value(&block.world_plane(polygon).normal.as_vec3());
            let material = face.material.as_ref().or(block.brush.material.as_ref());
            json!({ "name": name, "middle": in_world(block.solid.middle(polygon)), "normal": normal, "material": material })
        });
        Ok(json!({
            "volume": json::to_value(&((block.solid.volume() * block.world.matrix3.determinant().abs()) as f32)),
            "vertices": block.solid.vertices.iter().copied().map(in_world).collect::<Vec<_>>(),
            "faces": faces.collect::<Vec<_>>(),
        }))
    }
}

/// Lay an image or a material on faces of brushes.
#[derive(Deserialize, JsonSchema)]
pub struct Paint {
    /// Brushes, or groups of them.
    pub objects: Vec<ObjectName>,
    /// An image or a material of the project. Without one, the faces lose their own.
    pub material: Option<String>,
    /// The names of the faces; all of them if left out.
    #[serde(default)]
    pub faces: Vec<String>,
}

impl Command<Workspace> for Paint {
    const NAME: &'static str = "brush.paint";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let path = self.material.map(|path| asset_path(workspace, &path)).transpose()?;
        if let Some(path) =
            path.as_ref().filter(|path| !diorama_assets::material_presets().contains_key(*path))
        {
            if !matches!(Kind::of(path), Kind::Image | Kind::Material) {
                return Err(refuse(format!("{path} is neither an image nor a material")));
            }
            if !workspace.assets.source().exists(path) {
                return Err(FileError::new(path, "there is no such file").into());
            }
        }
        let material = path.as_deref().map(AssetRef::from);
        workspace.edit(|transaction| {
            let brushes = brushes_in(transaction, &self.objects, "Paint")?;
            brushes
                .into_iter()
                .try_for_each(|it| paint(transaction, it, &self.faces, material.clone()))
                .map(|()| Done {})
        })
    }
}

/// With no faces named, the material becomes the brush's own.
pub(super) fn paint(
    transaction: &mut Transaction<'_>,
    object: Handle,
    faces: &[String],
    material: Option<AssetRef>,
) -> Result<()> {
    let block = block_of(transaction.scene(), object)?;
    let shared = if faces.is_empty() { &material } else { &block.brush.material };
    let own = material.clone().filter(|_| material != *shared);
    let paint = |_: &str, face: &BrushFace| {
        Ok(BrushFace { material: own.clone(), hidden: face.hidden && faces.is_empty(), ..face.clone() })
    };
    let painted = with_faces(&block, faces, paint).map_err(about(transaction.scene(), object))?;
    set_component(transaction, object, &Brush { material: shared.clone(), ..painted })
}

/// Slide, scale, turn or fit the textures on faces of brushes.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Align {
    /// Brushes, or groups of them.
    pub objects: Vec<ObjectName>,
    /// The names of the faces; all of them if left out.
    #[serde(default)]
    pub faces: Vec<String>,
    /// First go back to a repeat each metre, upright and not slid.
    #[serde(default)]
    pub reset: bool,
    /// How far the texture is slid, in repeats.
    #[schemars(with = "Option<[f64; 2]>")]
    pub offset: Option<DVec2>,
    /// The size of one repeat. Below zero it is mirrored.
    #[schemars(with = "Option<[f64; 2]>", extend("unit" = "m"))]
    pub scale: Option<DVec2>,
    /// How far the texture is turned.
    #[schemars(extend("unit" = "°"))]
    pub rotation: Option<f64>,
    /// Last, stretch it to cover each face this many times, across and down.
    #[schemars(with = "Option<[f64; 2]>", inner(range(min = 0.001)))]
    pub fit: Option<DVec2>,
    /// Whether the faces are left undrawn.
    pub hidden: Option<bool>,
}

impl Command<Workspace> for Align {
    const NAME: &'static str = "brush.align";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let align = |_: &str, face: &BrushFace| {
            let start = if self.reset { &BrushFace::default() } else { face };
            Ok(BrushFace {
                axes: start.axes,
                offset: self.offset.unwrap_or(start.offset),
                scale: self.scale.unwrap_or(start.scale),
                rotation_degrees: self.rotation.unwrap_or(start.rotation_degrees),
                hidden: self.hidden.unwrap_or(face.hidden),
                ..face.clone()
            })
        };
        change_each(workspace, (&self.objects, "Align the textures of"), |block| {
            let aligned = Block { brush: with_faces(block, &self.faces, align)?, ..block.clone() };
            let Some(repeats) = self.fit else { return Ok(aligned.brush) };
            with_faces(&aligned, &self.faces, |name, _| aligned.fitted(name, repeats))
        })
    }
}

/// Turn texture lock on or off, and leave every texture where it is now.
#[derive(Deserialize, JsonSchema)]
pub struct Lock {
    /// Brushes, or groups of them.
    pub objects: Vec<ObjectName>,
    /// Turn it off, so that textures stay lined up with the world when the brushes move.
    #[serde(default)]
    pub off: bool,
}

impl Command<Workspace> for Lock {
    const NAME: &'static str = "brush.lock";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let verb = if self.off { "Unlock the textures of" } else { "Lock the textures of" };
        change_each(workspace, (&self.objects, verb), |block| Ok(block.locked(!self.off).brush))
    }
}

/// Write brushes, with their holes, as one model of the project, and put that in their place. It collides if any of them did.
/// Undo brings the brushes back, and leaves the file.
#[derive(Deserialize, JsonSchema)]
pub struct Convert {
    /// Brushes, or groups of them. Barriers, triggers, and cutters that also cut other brushes stay as they are.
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
            let (scene, registry) = (transaction.scene(), transaction.scene().registry().clone());
            let is_guide = |brush: &Brush| matches!(brush.role, BrushRole::Barrier | BrushRole::Trigger);
            brushes.retain(|&it| scene.is_enabled(it) && !scene.get(it).is_some_and(is_guide));
            let roots = find_outermost(scene, &self.objects)?;
            let origin = scene.world(roots[0]).translation.into();
            let glb = diorama_export::merged_glb(scene, &brushes, origin, &assets)
                .map_err(|it| FileError::new(&path, it))?;
            let glb = glb.ok_or_else(|| refuse("none of the brushes has anything to see"))?;

            let mut body =
                Body::named(display_name(&path)).with(registry.value(Model { source: path.as_str().into() }));
            if brushes.iter().any(|&it| has_role(scene, it, BrushRole::Solid)) {
                body.set(registry.value(Collider { shape: ColliderShape::Mesh, ..Collider::default() }));
            }
            let (first, tag, outer) = (roots[0], scene.tag(roots[0]).into(), scene.parent(roots[0]));
            let spared = cutters_of_others(scene, &brushes, &assets);
            brushes.retain(|it| !spared.contains(it));
            let gone = remove_brushes(transaction, &roots, &brushes)?;
            // A lone root that stays may move, and the model has to go with it.
            let stays = roots.len() == 1 && transaction.scene().is_alive(first);
            let parent = if stays { Some(first) } else { outer };
            if !stays {
                body.tag = tag;
            }
            let pose =
                parent_from_world(transaction.scene(), parent)? * DAffine3::from_translation(origin.into());
            let id = tree_edits::create(
                transaction,
                parent,
                body.with_transform(Transform::default().rebased(pose).0),
            )?;
            tree_edits::redirect_references(transaction, &gone.into_iter().map(|old| (old, id)).collect())?;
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

/// Objects that are left with nothing in them go too. Returns their ids.
fn remove_brushes(
    transaction: &mut Transaction<'_>,
    roots: &[Handle],
    brushes: &[Handle],
) -> Result<Vec<ObjectId>> {
    let (scene, brushes, mut gone) = (transaction.scene(), BTreeSet::from_iter(brushes), Vec::new());
    let members = roots.iter().flat_map(|&root| scene.subtree(root));
    let members: Vec<_> =
        members.filter(|it| brushes.contains(it) || scene.child_count(Some(*it)) > 0).collect();
    for object in members.into_iter().rev() {
        if brushes.contains(&object) {
            remove_brush(transaction, object)?;
        }
        let scene = transaction.scene();
        if scene.component_ids(object).count() + scene.child_count(Some(object)) == 1 {
            gone.push(scene.id(object));
            tree_edits::delete(transaction, &[object])?;
        }
    }
    Ok(gone)
}
