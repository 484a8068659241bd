//! The looks of brushes: what is on their faces and how it lies.

use diorama_commands::Transaction;
use diorama_components::{Brush, BrushFace};
use diorama_files::Kind;
use diorama_modelling::brush::Block;
use diorama_project::FileError;
use diorama_scene::{AssetRef, Handle, json};
use glam::DVec2;
use serde_json::{Value, json};

use super::{
    brush::{about, block_of, brushes_in},
    component::asset_path,
    prelude::*,
};
use crate::tree_edits::set_component;

pub(super) fn register(table: &mut Table) {
    table.add::<Info>().add::<Paint>().add::<Align>().add::<Lock>().add::<super::brush_convert::Convert>();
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
