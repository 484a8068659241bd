//! Random requests, most of which make sense for the scene that they are drawn for.

use diorama_components::{Brush, Terrain};
use diorama_scene::{Component, Scene};
use fastrand::Rng;
use serde_json::{Value, json};

pub struct Dice<'a> {
    pub random: &'a mut Rng,
    pub scene: &'a Scene,
    /// The prefabs that the project has, or once had.
    pub prefabs: &'a [String],
    pub clipboard: &'a str,
}

type Parameters = fn(&mut Dice<'_>) -> Value;

/// Each method with its weight, and how to draw its parameters.
pub const REQUESTS: &[(&str, usize, Parameters)] = &[
    ("object.create", 5, |dice| {
        let (component, values) = dice.component();
        let mut components = json!({"Model": {}, "Transform": {"position": dice.vector()}});
        components[component] = values;
        json!({"parent": dice.parent(), "components": components})
    }),
    ("object.set", 2, |dice| match dice.random.u8(..3) {
        0 => json!({"object": dice.object(), "name": dice.pick(&["Crate", "A/B", "Új \"név\"\t", ""])}),
        1 => json!({"object": dice.object(), "tag": dice.pick(&["", "enemy"])}),
        _ => json!({"object": dice.object(), "active": dice.random.bool()}),
    }),
    ("object.delete", 3, |dice| json!({"objects": dice.objects()})),
    ("object.duplicate", 2, |dice| json!({"objects": dice.objects(), "offset": dice.vector()})),
    (
        "object.reparent",
        5,
        |dice| json!({"objects": dice.objects(), "parent": dice.parent(), "index": dice.random.usize(..4)}),
    ),
    ("component.add", 2, |dice| dice.component_change()),
    ("component.set", 5, |dice| dice.component_change()),
    ("component.remove", 2, |dice| json!({"object": dice.object(), "component": dice.component().0})),
    ("object.transform", 2, |dice| {
        let scale = dice.pick(&[[1.0; 3], [2.0, 1.0, 0.5], [-1.0, 1.0, 1.0], [1e20, 1.0, 1.0]]);
        let pivot = dice.random.bool().then(|| dice.vector());
        let (objects, translate, rotate) = (dice.objects(), dice.vector(), dice.vector());
        json!({"objects": objects, "translate": translate, "rotate": rotate, "scale": scale, "pivot": pivot})
    }),
    ("object.array", 1, |dice| json!({"objects": [dice.object()], "count": 3, "center": dice.vector()})),
    ("object.align", 1, |dice| json!({"objects": dice.objects(), "axis": "x", "to": "min"})),
    (
        "object.distribute",
        1,
        |dice| json!({"objects": [dice.object(), dice.object(), dice.object()], "axis": "z"}),
    ),
    ("object.group", 2, |dice| json!({"objects": dice.objects()})),
    ("object.ungroup", 2, |dice| json!({"objects": dice.objects()})),
    ("object.drop", 1, |dice| json!({"objects": dice.objects()})),
    ("object.settle", 1, |dice| json!({"objects": [dice.object()]})),
    ("object.copy", 2, |dice| json!({"objects": dice.objects()})),
    ("object.paste", 2, |dice| json!({"text": dice.clipboard, "parent": dice.parent()})),
    ("prefab.create", 4, |dice| {
        let path = format!("prefabs/{}.prefab.json", dice.prefabs.len());
        json!({"object": dice.object(), "with": dice.objects()[1..], "path": path})
    }),
    ("asset.place", 4, |dice| {
        let path = dice.random.choice(dice.prefabs).map_or("builtin:cone", String::as_str);
        json!({"path": path, "parent": dice.parent()})
    }),
    ("prefab.unpack", 2, |dice| json!({"object": dice.object()})),
    ("prefab.revert", 3, |dice| json!({"object": dice.object()})),
    ("prefab.apply", 4, |dice| json!({"object": dice.object()})),
    ("terrain.create", 3, |dice| json!({"cells": 24, "parent": dice.parent()})),
    ("terrain.sculpt", 5, |dice| json!({"object": dice.having::<Terrain>(), "points": [dice.vector()]})),
    ("brush.create", 2, |dice| json!({"from": dice.vector(), "to": dice.vector(), "parent": dice.parent()})),
    (
        "brush.push",
        1,
        |dice| json!({"object": dice.having::<Brush>(), "face": "top", "distance": dice.vector()[0]}),
    ),
    ("brush.hollow", 1, |dice| json!({"objects": [dice.having::<Brush>()]})),
    ("brush.mirror", 1, |dice| json!({"objects": dice.objects(), "axis": "x"})),
    ("history.undo", 3, |_| json!({})),
    ("history.redo", 3, |_| json!({})),
    ("scene.save", 1, |_| json!({})),
    ("scene.revert", 1, |_| json!({})),
];

impl Dice<'_> {
    pub fn request(&mut self) -> (&'static str, Value) {
        let weighted: Vec<_> =
            REQUESTS.iter().flat_map(|entry| std::iter::repeat_n(entry, entry.1)).collect();
        let (method, _, parameters) = self.pick(&weighted);
        (method, parameters(self))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// By its place in the tree, since ids differ from run to run.
    fn object(&mut self) -> String {
        let object = self.scene.walk().nth(self.random.usize(..self.scene.len().max(1)));
        object.map_or("/Nothing".into(), |object| self.scene.id(object).to_string())
    }

    fn having<T: Component>(&mut self) -> String {
        let having: Vec<_> = self.scene.walk().filter(|&it| self.scene.get::<T>(it).is_some()).collect();
        self.random.choice(having).map_or("/Nothing".into(), |object| self.scene.id(object).to_string())
    }

    fn objects(&mut self) -> Vec<String> {
        (0..self.random.usize(1..3)).map(|_| self.object()).collect()
    }

    fn parent(&mut self) -> Option<String> {
        (self.random.u8(..3) > 0).then(|| self.object())
    }

    fn vector(&mut self) -> [f32; 3] {
        [(); 3].map(|()| (self.random.f32() - 0.5) * 20.0)
    }

    fn component(&mut self) -> (&'static str, Value) {
        match self.random.u8(..12) {
            0 => ("Transform", json!({"scale": [0, 0, 0]})),
            1 | 2 => ("Transform", json!({"rotation": self.vector(), "position": null})),
            3..6 => ("Camera", json!({"look_at": self.object()})),
            6..9 => ("Light", json!({"range": self.random.i8(-2..20)})),
            9 => ("Model", json!({"source": self.pick(&["builtin:plane", "assets/missing.glb"])})),
            _ => ("Material", json!({"base_color": [self.random.f32(), 0.5, 1]})),
        }
    }

    fn component_change(&mut self) -> Value {
        let (component, values) = self.component();
        json!({"object": self.object(), "component": component, "values": values})
    }
}
