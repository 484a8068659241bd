//! Skies, post effects and a project's own shaders.

use diorama_assets::shader::SHADER_SUFFIX;
use diorama_assets::sky::{FACE_NAMES, Sky, faces_like};
use diorama_components::{Effects, Environment};
use diorama_project::{EFFECT_SCRIPT_SUFFIX, FileError, display_name};
use diorama_render::{Declaration, ShaderRole};
use diorama_scene::{Body, Component, Handle, Scene, json, suggest};
use serde_json::{Value, json};

use super::{Made, component::asset_path, files::Created, prelude::*};
use crate::tree_edits;

pub(super) fn register(table: &mut Table) {
    table.add::<SetSky>().add::<AddEffect>().add::<MoveEffect>().add::<NewEffect>().add::<NewShader>();
}

/// The object that is named, else the first that has a `T` and suits, else a new one called Environment.
fn owner<T: Component>(
    transaction: &mut diorama_commands::Transaction<'_>,
    named: Option<&ObjectName>,
    suits: impl Fn(&Scene, Handle) -> bool,
) -> Result<Handle> {
    let scene = transaction.scene();
    let first = |owners: Vec<Handle>| {
        let usable = owners.into_iter().filter(|&it| scene.is_enabled(it) && suits(scene, it));
        usable.min_by(|&a, &b| scene.cmp_tree_order(a, b))
    };
    let found = first(scene.iter::<T>().map(|(it, _)| it).collect())
        .or_else(|| first(scene.iter::<Environment>().map(|(it, _)| it).collect()));
    match (named, found) {
        (Some(name), _) => name.find(scene),
        (None, Some(found)) => Ok(found),
        (None, None) => {
            let id = tree_edits::create(transaction, scene.prefab_root(), Body::named("Environment"))?;
            tree_edits::handle_of(transaction.scene(), id)
        }
    }
}

fn patch_of(component: &str, values: Value) -> json::Object {
    json::Object::from_iter([(component.into(), values)])
}

/// Use an image as the sky: a panorama, or any one of six faces, whose name leads to the other five.
#[derive(Deserialize, JsonSchema)]
pub struct SetSky {
    /// The image's path in the project. Faces have right, left, up or top, down or bottom, front and back in
    /// their names, or posx to negz, or px to nz.
    pub path: String,
    /// The object for the Environment. If left out, the one that has it, or a new one.
    pub object: Option<ObjectName>,
}

impl Command<Workspace> for SetSky {
    const NAME: &'static str = "sky.set";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        let (path, assets) = (workspace.project.relative(&self.path)?, &workspace.assets);
        let exists = |path: &str| assets.source().exists(path);
        let own = assets.get::<Sky>(&path);
        let own = &own.value.as_ref().map_err(refuse)?.images[0];
        let values = if own.width != own.height {
            json!({ "sky": "image", "sky_image": path })
        } else {
            let unnamed =
                "it is square, but its name does not say which face it is: set sky_faces one by one";
            let faces = faces_like(&path, exists).ok_or_else(|| FileError::new(&path, unnamed))?;
            let missing: Vec<&str> = faces.iter().map(String::as_str).filter(|face| !exists(face)).collect();
            if !missing.is_empty() {
                return Err(refuse(format!("the sky lacks these faces: {}", missing.join(", "))));
            }
            let key = Sky::key_of_faces(faces.each_ref().map(|face| Some(face.as_str())));
            assets.get::<Sky>(&key).value.as_ref().map_err(refuse)?;
            json!({ "sky": "faces", "sky_faces": FACE_NAMES.into_iter().zip(faces).collect::<Value>() })
        };
        workspace.edit(|transaction| {
            transaction.label(format!("Set the sky to {}", display_name(&path)));
            let object = owner::<Environment>(transaction, self.object.as_ref(), |_, _| true)?;
            let id = transaction.scene().id(object);
            tree_edits::patch(transaction, object, &patch_of("Environment", values)).map(|()| Made { id })
        })
    }
}

/// Add a post effect. Ambient occlusion and bloom go first, where they work on light; the others go last.
#[derive(Deserialize, JsonSchema)]
pub struct AddEffect {
    /// A .wgsl or .effect.luau file, or builtin: and one of ambient-occlusion, bloom, color-grading, vignette, pixelation and dither.
    pub source: String,
    /// A camera, for that camera alone. If left out, the effect is for every view.
    pub object: Option<ObjectName>,
    /// Values for the parameters that the effect declares.
    #[serde(default)]
    pub parameters: json::Object,
}

#[derive(Serialize)]
pub struct AddedEffect {
    pub id: diorama_scene::ObjectId,
    /// Its key in the object's `Effects.list`.
    pub name: String,
}

impl Command<Workspace> for AddEffect {
    const NAME: &'static str = "effect.add";
    const ACCESS: Access = Access::Edit;
    type Output = AddedEffect;

    fn run(self, workspace: &mut Workspace) -> Result<AddedEffect> {
        let source = asset_path(workspace, &self.source)?;
        let declared = Declaration::of(&workspace.assets, ShaderRole::Effect, &source).map_err(refuse)?;
        declared.shape().check("parameters", &self.parameters.clone().into())?;
        workspace.edit(|transaction| {
            let is_for_all = |scene: &Scene, it| scene.get::<diorama_components::Camera>(it).is_none();
            let object = owner::<Effects>(transaction, self.object.as_ref(), is_for_all)?;
            let (scene, stem) = (transaction.scene(), display_name(&source));
            let list = scene.get::<Effects>(object).map(|it| it.list.clone()).unwrap_or_default();
            let mut names =
                [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
            let name = names.find(|name| !list.contains_key(name)).unwrap_or_default();
            let orders = list.values().map(|effect| effect.order);
            let order = match source.as_str() {
                "builtin:ambient-occlusion" | "builtin:bloom" => {
                    orders.reduce(f32::min).map_or(0.0, |it| it - 1.0)
                }
                _ => orders.reduce(f32::max).map_or(0.0, |it| it + 1.0),
            };
            let (id, effect) = (
                scene.id(object),
                json!({ "source": source, "order": order, "parameters": self.parameters }),
            );
            transaction.label(format!("Add the effect {stem}"));
            tree_edits::patch(
                transaction,
                object,
                &patch_of("Effects", json!({ "list": { &name: effect } })),
            )?;
            Ok(AddedEffect { id, name })
        })
    }
}

/// Give a post effect another place in its list.
#[derive(Deserialize, JsonSchema)]
pub struct MoveEffect {
    /// The object that has the Effects.
    pub object: ObjectName,
    /// The effect's key in the list.
    pub name: String,
    /// Its new place, from 0.
    pub index: usize,
}

impl Command<Workspace> for MoveEffect {
    const NAME: &'static str = "effect.move";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            let object = self.object.find(transaction.scene())?;
            let effects = transaction.scene().get::<Effects>(object).cloned().unwrap_or_default();
            if !effects.list.contains_key(&self.name) {
                let hint = suggest(&self.name, effects.list.keys().map(String::as_str));
                return Err(refuse(format!("there is no effect \"{}\"{hint}", self.name)));
            }
            let mut others = effects.in_order();
            others.retain(|(name, _)| **name != self.name);
            let (before, after) = others.split_at(self.index.min(others.len()));
            let order = match (before.last().map(|it| it.1.order), after.first().map(|it| it.1.order)) {
                (Some(low), Some(high)) => Some(low.midpoint(high)).filter(|&it| low < it && it < high),
                (low, high) => Some(low.map(|it| it + 1.0).or(high.map(|it| it - 1.0)).unwrap_or_default()),
            };
            // The others keep their numbers while there is room, so that two branches' changes merge.
            let names = before.iter().map(|it| it.0).chain([&self.name]).chain(after.iter().map(|it| it.0));
            let list: Value = match order {
                Some(order) => json!({ &self.name: { "order": order } }),
                None => names.enumerate().map(|(order, name)| (name, json!({ "order": order }))).collect(),
            };
            transaction.label(format!("Move the effect {}", self.name));
            tree_edits::patch(transaction, object, &patch_of("Effects", json!({ "list": list })))
                .map(|()| Done {})
        })
    }
}

/// Write a post effect to start from, for effect.add.
#[derive(Deserialize, JsonSchema)]
pub struct NewEffect {
    /// Where in the project, ending in .wgsl for the GPU or .effect.luau for the CPU. It must not exist.
    pub path: String,
}

impl Command<Workspace> for NewEffect {
    const NAME: &'static str = "effect.new";
    const ACCESS: Access = Access::Write;
    type Output = Created;

    fn run(self, workspace: &mut Workspace) -> Result<Created> {
        if self.path.ends_with(SHADER_SUFFIX) {
            return NewShader { path: self.path, kind: Some(ShaderKind::Effect) }.run(workspace);
        }
        if !self.path.ends_with(EFFECT_SCRIPT_SUFFIX) {
            return Err(refuse(format!(
                "an effect's path ends in {SHADER_SUFFIX} for the GPU, or {EFFECT_SCRIPT_SUFFIX} for the CPU"
            )));
        }
        super::script::write_types(workspace, None)?;
        workspace.create_file(&self.path, super::script::template(&self.path))
    }
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ShaderKind {
    /// For a Material's shader.
    #[default]
    Surface,
    /// For a list of Effects.
    Effect,
}

/// Write a shader to start from.
#[derive(Deserialize, JsonSchema)]
pub struct NewShader {
    /// Where in the project, ending in .wgsl. It must not exist.
    pub path: String,
    /// What it is for; a surface if left out.
    pub kind: Option<ShaderKind>,
}

impl Command<Workspace> for NewShader {
    const NAME: &'static str = "shader.new";
    const ACCESS: Access = Access::Write;
    type Output = Created;

    fn run(self, workspace: &mut Workspace) -> Result<Created> {
        if !self.path.ends_with(SHADER_SUFFIX) {
            return Err(refuse(format!(
                "a shader's path ends in {SHADER_SUFFIX}, as in assets/glow{SHADER_SUFFIX}"
            )));
        }
        let template = match self.kind.unwrap_or_default() {
            ShaderKind::Surface => include_str!("../../../../assets/templates/surface.wgsl"),
            ShaderKind::Effect => include_str!("../../../../assets/templates/effect.wgsl"),
        };
        workspace.create_file(&self.path, template)
    }
}
