//! Putting assets on objects that are already in the scene.

use std::sync::Arc;

use diorama_assets::{ModelAsset, Node, NodeLightKind, paths, srgb_from_linear};
use diorama_commands::Transaction;
use diorama_components::{
    Brush, BrushRole, Camera, Collider, ColliderShape, Light, LightKind, Material, Model,
};
use diorama_files::Kind;
use diorama_project::{FileError, PREFAB_SUFFIX, display_name};
use diorama_scene::{Body, Color, Edit, Handle, Link, OrderKey, Record, Transform, json};
use serde_json::{Value, json};

use super::{MadeMany, component::asset_path, prelude::*};
use crate::{
    names::subject,
    tree_edits::{self, handle_of},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Replace>().add::<Apply>().add::<Unpack>();
}

fn patch(transaction: &mut Transaction<'_>, object: Handle, patch: Value) -> Result<()> {
    tree_edits::patch(transaction, object, &patch.as_object().cloned().unwrap_or_default())
}

fn find_all(transaction: &Transaction<'_>, objects: &[ObjectName]) -> Result<Vec<Handle>> {
    objects.iter().map(|name| name.find(transaction.scene())).collect()
}

/// Make objects show a model, or be instances of a prefab, in place of what they are. Each keeps its id, name,
/// transform and children, and loses its Material. In place of a brush, it stands in the middle of the footprint.
#[derive(Deserialize, JsonSchema)]
pub struct Replace {
    /// Ids, or paths of names such as /Level/Crate.
    pub objects: Vec<ObjectName>,
    /// A model or prefab of the project, or a built-in shape.
    pub path: String,
}

impl Command<Workspace> for Replace {
    const NAME: &'static str = "asset.replace";
    const ACCESS: Access = Access::Edit;
    type Output = MadeMany;

    fn run(self, workspace: &mut Workspace) -> Result<MadeMany> {
        let path = asset_path(workspace, &self.path)?;
        let prefab = match path.ends_with(PREFAB_SUFFIX) {
            true => Some(workspace.prefab_to_place(&path)?.map_err(refuse)?),
            false => workspace.assets.model(&path).problem.as_ref().map_or(Ok(None), |it| Err(refuse(it)))?,
        };
        let assets = workspace.assets.clone();
        workspace.edit(|transaction| {
            let objects = find_all(transaction, &self.objects)?;
            let scene = transaction.scene();
            let ids: Vec<_> = objects.iter().map(|&object| scene.id(object)).collect();
            transaction.label(format!("Replace {} with {}", subject(scene, &objects), display_name(&path)));
            if let Some(prefab) = &prefab {
                transaction.supply_prefab(&path.as_str().into(), Ok(prefab.clone()));
            }
            for &id in &ids {
                // A part goes with the instance that was replaced before it.
                if let Some(object) = transaction.scene().find(id) {
                    stand_in_for_brush(transaction, object, &assets, prefab.is_none())?;
                    replace(transaction, object, &path, prefab.is_some())?;
                }
            }
            Ok(MadeMany {
                ids: ids.into_iter().filter(|&id| transaction.scene().find(id).is_some()).collect(),
            })
        })
    }
}

/// A brush's origin may be anywhere, and it is solid with no Collider. Art stands on its origin, and needs one.
fn stand_in_for_brush(
    transaction: &mut Transaction<'_>,
    object: Handle,
    assets: &diorama_assets::Assets,
    is_model: bool,
) -> Result<()> {
    let scene = transaction.scene();
    let Some(role) = scene.get::<Brush>(object).map(|brush| brush.role) else { return Ok(()) };
    let bounds = diorama_shapes::bounds_of(scene, object, assets);
    let shift = bounds.center().with_y(bounds.min.y) - glam::Vec3::from(scene.world(object).translation);
    if bounds.is_finite() && scene.child_count(Some(object)) == 0 {
        tree_edits::move_in_world(transaction, object, glam::DAffine3::from_translation(shift.into()))?;
    }
    match role {
        BrushRole::Solid | BrushRole::Barrier if is_model => {
            patch(transaction, object, json!({"Collider": {"shape": "mesh"}}))
        }
        BrushRole::Trigger if is_model => patch(transaction, object, json!({"Collider": {"trigger": true}})),
        _ => Ok(()),
    }
}

fn replace(transaction: &mut Transaction<'_>, mut object: Handle, path: &str, is_prefab: bool) -> Result<()> {
    let is_part = transaction.scene().origin(object).is_some();
    if is_part && is_prefab {
        object = tree_edits::make_own(transaction, object)?;
    }
    let scene = transaction.scene();
    let (id, old) = (scene.id(object), scene.body(object));
    if is_prefab || !is_part && old.link.is_some() {
        // An instance's links may lead to parts that go with it.
        let links = scene
            .get::<diorama_components::Links>(object)
            .filter(|_| old.link.is_none())
            .map(diorama_scene::json::to_value);
        let mut body = Body::named(&old.name);
        body.link = is_prefab.then(|| Arc::new(Link::to(path.into())));
        transaction.apply(Edit::rewrite(scene.registry(), id, &body))?;
        object = handle_of(transaction.scene(), id)?;
        tree_edits::set_transform(transaction, object, old.transform)?;
        if !old.tag.is_empty() {
            patch(transaction, object, json!({"tag": old.tag.as_str()}))?;
        }
        if let Some(links) = links {
            patch(transaction, object, json!({"Links": links}))?;
        }
        if !old.active {
            patch(transaction, object, json!({"active": false}))?;
        }
    }
    if is_prefab {
        Ok(())
    } else {
        patch(transaction, object, json!({"Model": {"source": path}, "Material": null, "Brush": null}))
    }
}

/// Lay an image or a material on objects' models, or on one region of them.
#[derive(Deserialize, JsonSchema)]
pub struct Apply {
    /// Ids, or paths of names such as /Level/Crate.
    pub objects: Vec<ObjectName>,
    /// An image or a material of the project, or a preset such as builtin:gold.
    pub path: String,
    /// One of the regions that asset.info lists. Without it, the whole model, in place of any colours and
    /// materials that the object was given before.
    pub region: Option<String>,
}

impl Command<Workspace> for Apply {
    const NAME: &'static str = "asset.apply";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let (path, assets) = (super::component::asset_path(workspace, &self.path)?, workspace.assets.clone());
        let is_preset = diorama_assets::material_presets().contains_key(&path);
        if !is_preset && !matches!(Kind::of(&path), Kind::Image | Kind::Material) {
            return Err(refuse(format!("{path} is neither an image nor a material")));
        }
        if !is_preset && !assets.source().exists(&path) {
            return Err(FileError::new(path, "there is no such file").into());
        }
        workspace.edit(|transaction| {
            let objects = find_all(transaction, &self.objects)?;
            transaction.label(format!(
                "Apply {} to {}",
                display_name(&path),
                subject(transaction.scene(), &objects)
            ));
            for object in objects {
                let (scene, name) = (transaction.scene(), transaction.scene().name(object));
                if scene.get::<diorama_components::Brush>(object).is_some() {
                    super::brush_faces::paint(
                        transaction,
                        object,
                        self.region.as_slice(),
                        Some(path.as_str().into()),
                    )?;
                    continue;
                }
                let model =
                    scene.get::<Model>(object).ok_or_else(|| refuse(format!("{name} has no Model")))?;
                let fields = match &self.region {
                    Some(region) => {
                        let model = assets.model(model.source.as_str());
                        let names = model.regions.iter().map(|it| it.name.as_str());
                        if !names.clone().any(|known| known == region) {
                            let hint = diorama_scene::suggest(region, names);
                            return Err(refuse(format!("{name} has no region \"{region}\"{hint}")));
                        }
                        json!({"regions": {region: path}})
                    }
                    None => {
                        let fields = |material: &Material| {
                            json::to_value(material).as_object().cloned().unwrap_or_default()
                        };
                        let old = scene.get::<Material>(object).cloned().unwrap_or_default();
                        let new = Material { source: Some(path.as_str().into()), ..Material::default() };
                        json::difference(&fields(&old), &fields(&new)).into()
                    }
                };
                patch(transaction, object, json!({"Material": fields}))?;
            }
            Ok(Done {})
        })
    }
}

/// Turn a placed model into a child object for each of its nodes, with their lights and cameras. The children
/// still draw from the model's file, and take over the object's Material and a Collider that fitted the model.
#[derive(Deserialize, JsonSchema)]
pub struct Unpack {
    /// An id, or a path of names such as /Level/Truck.
    pub object: ObjectName,
}

impl Command<Workspace> for Unpack {
    const NAME: &'static str = "asset.unpack";
    const ACCESS: Access = Access::Edit;
    type Output = MadeMany;

    fn run(self, workspace: &mut Workspace) -> Result<MadeMany> {
        let assets = workspace.assets.clone();
        let (ids, sheared) = workspace.edit(|transaction| {
            let scene = transaction.scene();
            let object = self.object.find(scene)?;
            let name = scene.name(object).to_owned();
            let source = scene.get::<Model>(object).ok_or_else(|| refuse(format!("{name} has no Model")))?;
            let (source, model) = (source.source.clone(), assets.model(source.source.as_str()));
            model.problem.as_ref().map_or(Ok(()), |problem| Err(refuse(problem)))?;
            if model.nodes.is_empty() {
                return Err(refuse(format!("{} has no nodes to unpack", source.as_str())));
            }
            if scene.get::<diorama_components::Animator>(object).is_some() {
                return Err(refuse(format!(
                    "{name} has an Animator, which needs the model whole: remove that first"
                )));
            }
            transaction.label(format!("Unpack {name}"));
            unpack(transaction, object, paths::file_of(source.as_str()), &model)
        })?;
        if let Some(node) = sheared {
            workspace.warn("asset.unpack", format!("The node {node} is sheared, which an object cannot be."));
        }
        Ok(MadeMany { ids })
    }
}

/// Gives the new objects, and the name of a node whose shape could not be kept.
fn unpack(
    transaction: &mut Transaction<'_>,
    object: Handle,
    file: &str,
    model: &ModelAsset,
) -> Result<(Vec<diorama_scene::ObjectId>, Option<String>)> {
    let ids: Vec<_> = model.nodes.iter().map(|_| transaction.new_id()).collect();
    let (scene, registry) = (transaction.scene(), transaction.scene().registry().clone());
    let material = scene.get::<Material>(object).cloned();
    let collider = scene.get::<Collider>(object).filter(|collider| collider.size.is_none()).cloned();
    // What listens to a trigger stays on this object, so the trigger does too.
    let (trigger, collider) = (collider.clone().filter(|it| it.trigger), collider.filter(|it| !it.trigger));
    // Siblings only need keys that rise, so one series serves every parent.
    let orders = OrderKey::spread(None, None, ids.len()).ok_or_else(|| refuse("it has too many nodes"))?;
    let (mut records, mut sheared) = (Vec::new(), None);
    for ((node, &id), order) in model.nodes.iter().zip(&ids).zip(orders) {
        let (transform, is_sheared) = Transform::default().rebased(node.parent_from_node.as_daffine3());
        sheared = sheared.or(is_sheared.then(|| node.name.clone()));
        let mut body = Body::named(&node.name).with_transform(transform);
        if !node.parts.is_empty() {
            body.set(registry.value(Model { source: format!("{file}#{}", node.name).as_str().into() }));
            material.iter().for_each(|material| body.set(registry.value(material.clone())));
            collider.iter().for_each(|collider| body.set(registry.value(collider.clone())));
        }
        light_of(node).into_iter().for_each(|light| body.set(registry.value(light)));
        camera_of(node).into_iter().for_each(|camera| body.set(registry.value(camera)));
        records.push(Record { id, parent: node.parent.map(|parent| ids[parent].into()), order, body });
    }
    tree_edits::insert(transaction, records, |_| Some(object), None)?;
    let mut taken = json!({"Model": null, "Material": null});
    if collider.is_some() {
        taken["Collider"] = Value::Null;
    } else if let Some(trigger) = trigger.filter(|_| model.bounds.is_finite()) {
        let is_fitted = matches!(trigger.shape, ColliderShape::Convex | ColliderShape::Mesh);
        let (shape, size) =
            (if is_fitted { ColliderShape::Box } else { trigger.shape }, Some(model.bounds.size()));
        let offset = trigger.offset + model.bounds.center();
        taken["Collider"] = diorama_scene::json::to_value(&Collider { shape, size, offset, ..trigger });
    }
    patch(transaction, object, taken).map(|()| (ids, sheared))
}

fn light_of(node: &Node) -> Option<Light> {
    let (own, default) = (node.light?, Light::default());
    let light = Light {
        color: Color(own.color.map(srgb_from_linear).extend(1.0).to_array()),
        intensity: own.intensity,
        range: own.range.unwrap_or(default.range),
        ..default
    };
    Some(match own.kind {
        NodeLightKind::Directional => Light { kind: LightKind::Directional, ..light },
        NodeLightKind::Point => Light { kind: LightKind::Point, ..light },
        NodeLightKind::Spot { inner_radians, outer_radians } => Light {
            kind: LightKind::Spot,
            cone_degrees: (2.0 * outer_radians.to_degrees()).clamp(1.0, 179.0),
            cone_fade: (1.0 - inner_radians / outer_radians.max(1e-3)).clamp(0.0, 1.0),
            ..light
        },
    })
}

fn camera_of(node: &Node) -> Option<Camera> {
    let (own, default) = (node.camera?, Camera::default());
    Some(Camera {
        fov_degrees: own.fov_radians.map_or(default.fov_degrees, f32::to_degrees).clamp(1.0, 179.0),
        projection: own
            .height
            .map_or(default.projection, |_| diorama_components::ProjectionKind::Orthographic),
        height: own.height.map_or(default.height, |height| height.abs().max(1e-3)),
        near: own.near.max(1e-4),
        far: own.far.unwrap_or(default.far).max(1e-3),
        // A model's camera must not take over the game.
        priority: -1,
        ..default
    })
}
