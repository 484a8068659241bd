//! A registry with a field of each awkward kind, and short ways to write and read scenes.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use diorama_scene::{
    AssetRef, ComponentInfo, Edit, Handle, ObjectId, ObjectPath, ObjectRef, Registry, Scene, Space, text,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Lamp {
    #[schemars(range(min = 0, max = 10))]
    pub power: f32,
    pub shade: AssetRef,
}

impl Default for Lamp {
    fn default() -> Self {
        Lamp { power: 1.0, shade: AssetRef::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Door {
    pub opens: Option<ObjectRef>,
    pub hinge: Hinge,
    pub keys: BTreeMap<String, i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hinge {
    pub degrees: f32,
    pub stops: Vec<ObjectRef>,
}

pub static REGISTRY: LazyLock<Arc<Registry>> = LazyLock::new(|| {
    let line =
        |name| ComponentInfo { name, category: "Test", space: Space::Both, icon: "cube", requires: &[] };
    Arc::new(Registry::default().with::<Lamp>(line("Lamp")).with::<Door>(line("Door")))
});

/// The id at the end of a chain such as `a/b`.
pub fn id(path: &str) -> ObjectId {
    path.parse::<ObjectPath>().unwrap().id()
}

pub fn read(text: &str) -> Scene {
    text::read_scene(&REGISTRY, text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

pub fn scene(objects: Value) -> Scene {
    read(&json!({"format": "diorama-scene", "version": 1, "objects": objects}).to_string())
}

/// `count` top-level objects, from `n-1` up.
pub fn crowd(count: usize) -> Scene {
    scene((1..=count).map(|number| (format!("n-{number}"), json!({"Lamp": {}}))).collect())
}

pub fn move_under(object: &str, parent: Option<&str>, order: &str) -> Edit {
    let parent = parent.map(|parent| parent.parse().unwrap());
    Edit::Move { object: id(object), parent, order: order.parse().unwrap() }
}

pub fn insert(objects: Value) -> Edit {
    Edit::Insert { objects: objects.to_string() }
}

pub fn remove(objects: &[&str]) -> Edit {
    Edit::Remove { objects: objects.iter().copied().map(id).collect() }
}

pub trait Handy {
    fn at(&self, path: &str) -> Handle;
    fn text(&self) -> String;
    /// One object as the file holds it.
    fn written(&self, object: &str) -> Value;
    /// Every object's path of names, in tree order.
    fn names(&self) -> Vec<String>;
    /// All that a game would see, in tree order.
    fn shown(&self) -> Vec<Value>;
    /// Applies the edit, checks the scene, and returns the inverse.
    fn edit(&mut self, edit: &Edit) -> Edit;
    fn patch(&mut self, path: &str, patch: Value) -> Edit;
    fn supply(&mut self, path: &str, prefab: Scene);
    fn power(&self, path: &str) -> Option<f32>;
    fn door(&self, path: &str) -> &Door;
}

impl Handy for Scene {
    fn at(&self, path: &str) -> Handle {
        self.find(id(path)).unwrap_or_else(|| panic!("no {path} among {:?}", self.names()))
    }

    fn text(&self) -> String {
        text::write_scene(self)
    }

    fn written(&self, object: &str) -> Value {
        serde_json::from_str::<Value>(&self.text()).unwrap()["objects"][object].take()
    }

    fn names(&self) -> Vec<String> {
        self.walk().map(|handle| self.name_path(handle)).collect()
    }

    fn shown(&self) -> Vec<Value> {
        self.walk().map(|handle| self.describe(handle)).collect()
    }

    fn edit(&mut self, edit: &Edit) -> Edit {
        let inverse = self.apply(edit).unwrap_or_else(|error| panic!("{error}: {edit:?}"));
        self.check_invariants().unwrap();
        inverse
    }

    fn patch(&mut self, path: &str, patch: Value) -> Edit {
        self.edit(&self.patch_edit(self.at(path), patch.as_object().unwrap()).unwrap())
    }

    fn supply(&mut self, path: &str, prefab: Scene) {
        self.set_prefab(&path.into(), Ok(Arc::new(prefab)));
        self.check_invariants().unwrap();
    }

    fn power(&self, path: &str) -> Option<f32> {
        self.get::<Lamp>(self.at(path)).map(|lamp| lamp.power)
    }

    fn door(&self, path: &str) -> &Door {
        self.get(self.at(path)).unwrap()
    }
}

/// A prefab of three objects, whose root and switch refer to its bulb.
pub fn sconce() -> Scene {
    scene(json!({
        "base": {"name": "Base", "Door": {"opens": "bulb"}},
        "bulb": {"name": "Bulb", "parent": "base", "Transform": {"position": [0, 1, 0]}, "Lamp": {"power": 2}},
        "switch": {
            "name": "Switch", "parent": "base", "order": "a1",
            "Door": {"opens": "bulb", "hinge": {"stops": ["base"]}, "keys": {"red": 1}},
        },
    }))
}

/// A prefab with a sconce in it.
pub fn room() -> Scene {
    let mut room = scene(json!({
        "floor": {"name": "Floor"},
        "left": {"name": "Left", "parent": "floor", "prefab": "sconce", "overrides": {"bulb": {"Lamp": {"power": 3}}}},
    }));
    room.supply("sconce", sconce());
    room
}

pub fn with_prefabs(mut scene: Scene) -> Scene {
    scene.supply("sconce", sconce());
    scene.supply("room", room());
    scene
}

/// Saving and opening again must show the same.
pub fn assert_reopens_the_same(scene: &Scene) {
    let mut reopened = read(&scene.text());
    for path in scene.prefab_paths() {
        reopened.set_prefab(path, scene.prefab(path).unwrap().clone());
    }
    assert_eq!(reopened.text(), scene.text());
    assert_eq!(reopened.shown(), scene.shown());
}
