//! Baking the navigation mesh, and asking it the way.

use diorama_assets::Progress;
use diorama_components::NavMesh;
use diorama_modelling::bake;
use diorama_navigation::{Navigation, stored};
use diorama_scene::{Body, Handle, ObjectId, Record, Scene, Transform, bulk::Bulk, json};
use glam::Vec3;
use serde_json::{Value, json};

use super::prelude::*;
use crate::{Job, tree_edits};

pub(super) fn register(table: &mut Table) {
    table.add::<Bake>().add::<Status>().add::<FindPath>();
}

fn baked_object(scene: &Scene) -> Result<Handle> {
    let object = Navigation::mesh_object(scene).filter(|&object| stored::is_baked(scene.bulk(object)));
    object.ok_or_else(|| refuse("the scene has no navigation mesh yet: bake one"))
}

fn new_body() -> Body {
    Body::named("Navigation").with(diorama_components::registry().value(NavMesh::default()))
}

/// Work out where agents can walk, from the colliders that stay still and the settings of the scene's NavMesh.
/// A scene with no NavMesh gets one.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Bake {
    /// What [`Bake::job`] gave, which is then kept without baking again.
    #[serde(skip)]
    pub done: Option<Baked>,
}

pub struct Baked {
    scene: String,
    is_of_a_game: bool,
    data: Bulk,
}

impl Bake {
    pub fn job(workspace: &mut Workspace, progress: Progress) -> Result<Job<Baked>> {
        let (mut scene, assets, path) =
            (workspace.scene()?.snapshot(), workspace.assets.clone(), workspace.current.clone());
        let object = match Navigation::mesh_object(&scene) {
            Some(object) => object,
            None => {
                let record =
                    Record { id: scene.new_id(), parent: None, order: Default::default(), body: new_body() };
                scene.spawn(vec![record])?[0]
            }
        };
        let is_of_a_game = workspace.play.is_some();
        Ok(workspace.jobs.add(progress, move |progress| {
            let data = bake::bake(&scene, object, &assets, progress)
                .map_err(|it| refuse(format!("cannot bake: {it}")))?;
            Ok((Baked { scene: path, is_of_a_game, data }, Vec::new()))
        }))
    }
}

#[derive(Serialize)]
pub struct Report {
    id: ObjectId,
    triangles: usize,
    /// Whether the colliders or the settings have changed since.
    stale: bool,
}

impl Command<Workspace> for Bake {
    const NAME: &'static str = "navigation.bake";
    const ACCESS: Access = Access::Edit;
    type Output = Report;

    fn run(self, workspace: &mut Workspace) -> Result<Report> {
        self.start(workspace)?.finish(workspace)
    }

    fn start(self, workspace: &mut Workspace) -> Result<Started<Workspace, Report>> {
        if let Some(baked) = self.done {
            return baked.keep(workspace).map(Started::Done);
        }
        let job = Bake::job(workspace, workspace.progress.clone())?;
        Ok(Started::slow(job, |workspace, baked| baked?.0.keep(workspace)))
    }
}

impl Baked {
    fn keep(self, workspace: &mut Workspace) -> Result<Report> {
        if self.scene != workspace.current {
            return Err(refuse(format!("{} was left while it was being baked: bake it again", self.scene)));
        }
        if self.is_of_a_game != workspace.play.is_some() {
            return Err(refuse("play started or stopped during the bake: bake again"));
        }
        workspace.edit(|transaction| {
            transaction.label("Bake navigation");
            let scene = transaction.scene();
            let id = match Navigation::mesh_object(scene) {
                // An instance cannot hold data of its own, and the first mesh in the tree is the one in use.
                Some(part) if scene.instance_of(part).is_some() => {
                    let settings =
                        scene.registry().value(scene.get::<NavMesh>(part).cloned().unwrap_or_default());
                    let body = new_body()
                        .with(settings)
                        .with_transform(Transform::at(scene.world(part).translation.into()));
                    let id = tree_edits::create(transaction, None, body)?;
                    let object = tree_edits::handle_of(transaction.scene(), id)?;
                    tree_edits::reparent(transaction, &[object], None, Some(0)).map(|_| id)?
                }
                Some(object) => scene.id(object),
                None => tree_edits::create(transaction, None, new_body())?,
            };
            let old = transaction.scene().bulk(tree_edits::handle_of(transaction.scene(), id)?).clone();
            let mut new = old.clone();
            stored::LAYERS
                .into_iter()
                .for_each(|name| new.change(name, |layer| layer.clone_from(self.data.layer(name))));
            transaction.apply_all(old.edits_to(id, &new))
        })?;
        Status {}.run(workspace)
    }
}

/// Say how large the navigation mesh is, and whether it is stale.
#[derive(Deserialize, JsonSchema)]
pub struct Status {}

impl Command<Workspace> for Status {
    const NAME: &'static str = "navigation.status";
    const ACCESS: Access = Access::Read;
    type Output = Report;

    fn run(self, workspace: &mut Workspace) -> Result<Report> {
        let assets = workspace.assets.clone();
        let scene = workspace.scene()?;
        let object = baked_object(scene)?;
        let (triangles, stale) =
            (stored::triangles(scene.bulk(object)).count(), !bake::is_current(scene, object, &assets));
        Ok(Report { id: scene.id(object), triangles, stale })
    }
}

/// Find the way that an agent would walk between two points. With no way, there are no points.
#[derive(Deserialize, JsonSchema)]
pub struct FindPath {
    /// Where it starts.
    #[schemars(with = "[f32; 3]", extend("unit" = "m"))]
    pub from: Vec3,
    /// Where it ends.
    #[schemars(with = "[f32; 3]", extend("unit" = "m"))]
    pub to: Vec3,
}

impl Command<Workspace> for FindPath {
    const NAME: &'static str = "navigation.path";
    const ACCESS: Access = Access::Read;
    type Output = Value;

    fn run(self, workspace: &mut Workspace) -> Result<Value> {
        let scene = workspace.scene()?;
        baked_object(scene)?;
        Ok(match Navigation::default().path(scene, self.from, self.to) {
            Some(path) => {
                json!({ "found": true, "length": json::to_value(&path.length()), "points": json::to_value(&path.points) })
            }
            None => json!({ "found": false, "length": null, "points": [] }),
        })
    }
}
