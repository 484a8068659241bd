//! The level that the workloads share: unit cubes in eight colours, in groups of 100.

use diorama_components::{Material, Model, registry};
use diorama_scene::{Body, Color, ObjectId, OrderKey, Record, Scene, Transform, text::write_scene};
use diorama_workspace::{DEFAULT_WAIT, Role, Workspace, commands::table, create_project};
use glam::Vec3;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Result;

pub const MAIN: &str = "scenes/main.scene.json";
pub const SMALL: usize = 1_000;
pub const LARGE: usize = 100_000;

/// The grid of this many cubes, and their ids.
pub fn scene(cubes: usize) -> Result<(Scene, Vec<ObjectId>)> {
    let registry = registry();
    let mut scene = Scene::new(registry.clone());
    let (groups, mut ids) = (cubes / 100, Vec::new());
    let side = (groups as f64).sqrt().ceil() as usize;
    let orders = |count| OrderKey::spread(None, None, count).into_iter().flatten().enumerate();
    let at = |x: usize, z: usize| Transform::at(Vec3::new(x as f32, 0.0, z as f32));
    let material =
        |index| registry.value(Material { base_color: Some(colour(index)), ..Material::default() });
    let (model, materials) = (registry.value(Model::default()), std::array::from_fn::<_, 8, _>(material));
    for (index, order) in orders(groups) {
        let group = scene.new_id();
        let body =
            Body::named(&format!("Group{index}")).with_transform(at(index % side * 20, index / side * 20));
        let mut records = vec![Record { id: group, parent: None, order, body }];
        for (index, order) in orders(100) {
            let body = Body::named(&format!("Cube{index}"))
                .with_transform(at(index % 10 * 2, index / 10 * 2))
                .with(model.clone())
                .with(materials[index % 8].clone());
            let id = scene.new_id();
            records.push(Record { id, parent: Some(group.into()), order, body });
            ids.push(id);
        }
        scene.spawn(records)?;
    }
    Ok((scene, ids))
}

pub fn colour(index: usize) -> Color {
    let channel = |bit: usize| if index >> bit & 1 == 1 { 0.8 } else { 0.32 };
    Color([channel(0), channel(1), channel(2), 1.0])
}

/// A temporary project whose main scene is the grid.
pub struct Grid {
    folder: TempDir,
    cubes: Vec<ObjectId>,
}

impl Grid {
    pub fn new(cubes: usize) -> Result<Grid> {
        let (folder, (scene, cubes)) = (tempfile::tempdir()?, scene(cubes)?);
        create_project(folder.path(), "empty")?;
        diorama_project::write_atomically(&folder.path().join(MAIN), write_scene(&scene).as_bytes())?;
        Ok(Grid { folder, cubes })
    }

    /// The project as the editor opens it, with the grid loaded.
    pub fn open(&self) -> Result<Workspace> {
        open(self.root())
    }

    pub fn root(&self) -> &std::path::Path {
        self.folder.path()
    }

    /// The project in the editor's window.
    pub fn gui(&self) -> diorama_tests::Gui {
        diorama_tests::Gui::open(self.root(), &self.root().join(".diorama/user"))
    }

    /// Strides across the whole level, so that a large one gains nothing from the processor's caches.
    pub fn cube(&self, turn: usize) -> ObjectId {
        self.cubes[turn * 7919 % self.cubes.len()]
    }

    /// Lifts one cube a little, by the command that the gizmo uses.
    pub fn move_cube(&self, workspace: &mut Workspace, turn: usize) -> Result<Value> {
        run(workspace, "object.transform", json!({"objects": [self.cube(turn)], "translate": [0, 0.25, 0]}))
    }
}

pub fn open(root: &std::path::Path) -> Result<Workspace> {
    let mut workspace = Workspace::open(root, Role::Editor, DEFAULT_WAIT)?;
    run(&mut workspace, "scene.open", json!({"path": MAIN}))?;
    Ok(workspace)
}

pub fn run(workspace: &mut Workspace, method: &str, parameters: Value) -> Result<Value> {
    Ok(workspace.run(table().call(method, parameters)?)?)
}
