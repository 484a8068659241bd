//! Making the level itself: brushes, Quake maps, terrain, scatter, splines and navigation.

mod brushes;
mod bulk;
mod maps;
mod navigation;
mod scatter;
mod splines;
mod terrain;

use std::{collections::HashMap, sync::Arc};

use diorama_physics::{Filter, Physics};
use diorama_scene::{Handle, Scene};
use diorama_shapes::{Detail, Shape, Shapes};
use diorama_workspace::Workspace;
use glam::{IVec3, Vec3};
use serde_json::{Value, json};

use crate::support::Client;

type Triangle = [Vec3; 3];

trait Level: Client + Sized {
    #[track_caller]
    fn block(&mut self, name: &str, from: [f32; 3], to: [f32; 3]) {
        self.call("brush.create", json!({"name": name, "from": from, "to": to}));
    }

    #[track_caller]
    fn cutter(&mut self, name: &str, from: [f32; 3], to: [f32; 3]) {
        self.call("brush.create", json!({"name": name, "from": from, "to": to, "role": "cutter"}));
    }

    #[track_caller]
    fn shift(&mut self, object: &str, by: [f32; 3]) {
        self.call("object.transform", json!({"objects": [object], "translate": by}));
    }

    /// One dab on /Terrain.
    #[track_caller]
    fn sculpt(&mut self, mode: &str, [x, z]: [f32; 2], radius: f32) {
        let stroke = json!({"object": "/Terrain", "mode": mode, "points": [[x, 0, z]], "radius": radius, "strength": 1});
        self.call("terrain.sculpt", stroke);
    }

    #[track_caller]
    fn height(&mut self, x: f32, z: f32) -> f32 {
        vector(&self.call("terrain.sample", json!({"object": "/Terrain", "point": [x, 0, z]}))["point"]).y
    }

    #[track_caller]
    fn step(&mut self, steps: u32) {
        self.call("play.step", json!({ "steps": steps }));
    }
}

impl<T: Client> Level for T {}

fn vector(value: &Value) -> Vec3 {
    serde_json::from_value(value.clone()).unwrap()
}

fn scene(editor: &mut Workspace) -> &Scene {
    editor.ask("object.list");
    editor.shown_scene().unwrap()
}

fn find(editor: &mut Workspace, path: &str) -> Handle {
    let id = editor.get(path)["id"].as_str().unwrap().parse().unwrap();
    scene(editor).find(id).unwrap()
}

fn shape(editor: &mut Workspace, path: &str) -> Arc<dyn Shape> {
    let object = find(editor, path);
    Shapes::of(scene(editor)).of_object(object).next().unwrap().1.clone()
}

/// What is drawn of an object and its descendants, in the world, without coats of paint.
fn drawn(editor: &mut Workspace, path: &str, detail: Detail) -> Vec<Triangle> {
    let (root, assets) = (find(editor, path), editor.assets().clone());
    let (scene, mut triangles) = (scene(editor), Vec::new());
    let shapes = Shapes::of(scene);
    for (id, shape) in scene.subtree(root).flat_map(|object| shapes.of_object(object)) {
        for look in shape.pieces(detail).into_iter().filter_map(|piece| shape.look(piece, &assets)) {
            let parts = look.model.parts.iter().take(if look.is_coated { 1 } else { usize::MAX });
            for (part, pose) in parts.flat_map(|part| look.poses().iter().map(move |pose| (part, pose))) {
                let world = scene.world(id.object) * *pose * part.model_from_part;
                let place = |index: u32| world.transform_point3(part.mesh.positions[index as usize]);
                triangles.extend(part.mesh.indices.as_chunks::<3>().0.iter().map(|it| it.map(place)));
            }
        }
    }
    triangles
}

/// The edges, in tenths of a millimetre, that are not matched by one that runs the other way.
fn open_edges(triangles: &[Triangle]) -> Vec<[IVec3; 2]> {
    let mut balance: HashMap<[IVec3; 2], i32> = HashMap::new();
    for [a, b, c] in triangles.iter().map(|it| it.map(|corner| (corner * 1e4).round().as_ivec3())) {
        for [from, to] in [[a, b], [b, c], [c, a]] {
            *balance.entry([from, to]).or_default() += 1;
            *balance.entry([to, from]).or_default() -= 1;
        }
    }
    balance.into_iter().filter(|(_, count)| *count > 0).map(|(edge, _)| edge).collect()
}

/// The volume that an object's mesh encloses, after checking that it is closed.
#[track_caller]
fn volume(editor: &mut Workspace, path: &str) -> f64 {
    let triangles = drawn(editor, path, Detail::Full);
    assert_eq!(open_edges(&triangles), Vec::<[IVec3; 2]>::new(), "{path} is not closed");
    triangles
        .iter()
        .map(|it| it.map(|corner| corner.as_dvec3()))
        .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
        .sum()
}

fn physics(editor: &mut Workspace) -> Physics {
    let assets = editor.assets().clone();
    let mut physics = Physics::new(scene(editor), assets);
    physics.catch_up(scene(editor));
    physics
}

/// The height of the highest collider at a place.
fn solid_height(physics: &Physics, x: f32, z: f32) -> Option<f32> {
    physics.cast(None, Vec3::new(x, 200.0, z), Vec3::NEG_Y, 400.0, &Filter::default()).map(|hit| hit.point.y)
}

#[track_caller]
fn assert_about(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
