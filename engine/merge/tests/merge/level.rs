//! Small scenes written as JSON, and versions of them as merge patches.

use std::sync::Arc;

use diorama_components::registry;
use diorama_merge::{Conflict, Side};
use diorama_scene::{Edit, ObjectId, Scene, json, text};
use serde_json::{Value, json};

pub const PREFAB: &str = "lamp.prefab.json";

/// `/Room` holds `Crate` and `Lamp`; `/Yard` is 10 m away, and `/Tower` is turned.
pub fn level() -> Value {
    json!({
        "room": { "name": "Room" },
        "crate": { "name": "Crate", "parent": "room", "Transform": { "position": [1, 0, 0] }, "Model": {} },
        "lamp": { "name": "Lamp", "parent": "room", "order": "a1", "Light": { "range": 5 } },
        "yard": { "name": "Yard", "order": "a1", "Transform": { "position": [10, 0, 0] } },
        "tower": { "name": "Tower", "order": "a2", "Transform": { "rotation": [0, 90, 0] } },
    })
}

pub fn patched(objects: &Value, patch: &Value) -> Value {
    let mut objects = objects.clone();
    json::apply_patch(&mut objects, patch);
    objects
}

/// The file as saving writes it.
pub fn file(objects: &Value) -> String {
    file_with(objects, json!({}))
}

pub fn file_with(objects: &Value, settings: Value) -> String {
    let mut file = patched(&json!({ "format": text::FORMAT, "version": 1 }), &settings);
    file["objects"] = objects.clone();
    text::write_scene(&load(&file.to_string()))
}

/// Loads a file, with a prefab whose root holds `Arm`, which holds `Bulb`.
pub fn load(file: &str) -> Scene {
    let prefab = json!({ "format": text::FORMAT, "version": 1, "objects": {
        "stand": { "name": "Stand", "Model": {} },
        "arm": { "name": "Arm", "parent": "stand" },
        "bulb": { "name": "Bulb", "parent": "arm", "Light": {} },
    } });
    let mut scene = text::read_scene(&registry(), file).unwrap();
    scene.set_prefab(
        &PREFAB.into(),
        Ok(Arc::new(text::read_scene(&registry(), &prefab.to_string()).unwrap())),
    );
    scene
}

pub fn id(text: &str) -> ObjectId {
    text.parse().unwrap()
}

/// Applies the edits, and checks that the result is what loading its file gives and that undoing is exact.
pub fn applied(scene: &Scene, edits: &[Edit]) -> Scene {
    let dump = |scene: &Scene| (text::write_scene(scene), text::write_flattened(scene));
    let mut edited = scene.snapshot();
    let inverses: Vec<Edit> = edits.iter().map(|edit| edited.apply(edit).unwrap()).collect();
    edited.check_invariants().unwrap();
    assert_eq!(dump(&edited), dump(&load(&text::write_scene(&edited))));

    let mut undone = edited.snapshot();
    inverses.iter().rev().for_each(|inverse| drop(undone.apply(inverse).unwrap()));
    assert_eq!(dump(&undone), dump(scene));
    edited
}

/// The merge of two patches of one base.
pub struct Case {
    base: Value,
    pub scene: Scene,
    pub conflicts: Vec<Conflict>,
}

impl Case {
    pub fn new(ours: &Value, theirs: &Value) -> Case {
        Case::on(level(), ours, theirs)
    }

    pub fn on(base: Value, ours: &Value, theirs: &Value) -> Case {
        let [ours, theirs] = [ours, theirs].map(|patch| file(&patched(&base, patch)));
        let scene = load(&diorama_merge::merge(&registry(), &file(&base), &ours, &theirs).unwrap().text);
        Case { base, conflicts: diorama_merge::conflicts(&scene), scene }
    }

    pub fn titles(&self) -> Vec<&str> {
        self.conflicts.iter().map(|conflict| &*conflict.title).collect()
    }

    /// Checks that taking `side` of every conflict gives the base with these patches.
    #[track_caller]
    pub fn assert_taking(&self, side: Side, patches: &[&Value]) {
        let mut scene = self.scene.snapshot();
        for conflict in &self.conflicts {
            scene = applied(&scene, &diorama_merge::resolve(&scene, &conflict.key, side).unwrap());
        }
        let expected = patches.iter().fold(self.base.clone(), |objects, patch| patched(&objects, patch));
        assert_eq!(text::write_scene(&scene), file(&expected));
    }
}

/// Checks that both patches survive with no conflict, whichever side made which.
#[track_caller]
pub fn assert_clean(base: &Value, a: Value, b: Value) {
    for case in [Case::on(base.clone(), &a, &b), Case::on(base.clone(), &b, &a)] {
        assert_eq!(case.titles(), [""; 0]);
        case.assert_taking(Side::Ours, &[&a, &b]);
    }
}

/// Checks that the patches conflict, whichever side made which, and that every version can be had back.
#[track_caller]
pub fn assert_either_or(base: &Value, a: Value, b: Value) {
    for (ours, theirs) in [(&a, &b), (&b, &a)] {
        let case = Case::on(base.clone(), ours, theirs);
        assert!(!case.conflicts.is_empty());
        case.assert_taking(Side::Ours, &[ours]);
        case.assert_taking(Side::Theirs, &[theirs]);
    }
}
