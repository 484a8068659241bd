//! Any series of edits, undone, gives the first bytes, and redone, the last.

use std::collections::BTreeMap;

use diorama_scene::{Edit, Handle, OrderKey, Scene, Transform, rotation_from_degrees, text::write_scene_to};
use fastrand::Rng;
use glam::Vec3;
use serde_json::{Value, json};

use crate::support::{Handy, assert_reopens_the_same, crowd, id, insert, with_prefabs};

const KINDS: [&str; 8] = ["insert", "copy", "remove", "move", "place", "patch", "relink", "setting"];

fn random_patch(random: &mut Rng, target: String) -> Value {
    let key = random.char('a'..='c').to_string();
    match random.u8(..9) {
        0 => json!({"name": format!("\"{key}\"\té"), "tag": key}),
        1 => json!({"active": random.bool()}),
        2 => json!({"Lamp": {"power": random.f32()}}),
        3 => json!({"Lamp": null}),
        4 => json!({"Door": {"opens": target, "hinge": {"degrees": random.i8(..)}}}),
        5 => json!({"Door": {"keys": {key: random.bool().then_some(1)}}}),
        6 => json!({"Door": {"keys": null, "opens": null}}),
        7 => json!({"Door": null}),
        _ => json!({"Future": {key: [1.5, null]}}),
    }
}

fn random_edit(random: &mut Rng, scene: &Scene, kind: &str, serial: u32) -> Edit {
    let objects: Vec<Handle> = scene.walk().collect();
    let [object, other] = [(); 2].map(|()| objects[random.usize(..objects.len())]);
    let parent = (random.u8(..4) > 0).then(|| scene.path(other));
    let order: OrderKey = format!("a{}", random.u8(..4)).parse().unwrap();
    let prefab = [None, Some("sconce"), Some("room")][random.usize(..3)];
    match kind {
        "insert" => {
            let mut new = json!({"name": "New", "parent": parent, "order": order});
            prefab.inspect(|&prefab| new["prefab"] = prefab.into());
            insert(json!({format!("new-{serial}"): new}))
        }
        "copy" => {
            let mut count = 0;
            let copy = scene.extract(&[object], random.bool(), |_| {
                count += 1;
                id(&format!("c{serial}-{count}"))
            });
            Edit::insert(scene.registry(), &copy.records)
        }
        "remove" => Edit::Remove { objects: vec![scene.id(object), scene.id(other)] },
        "move" => Edit::Move { object: scene.id(object), parent, order },
        "place" => {
            let [position, degrees, scale] =
                [(); 3].map(|()| Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0)));
            let transform = Transform { position, rotation: rotation_from_degrees(degrees * 180.0), scale };
            scene.transform_edit(object, transform).unwrap()
        }
        "patch" => {
            let patch = random_patch(random, scene.id(other).to_string());
            scene.patch_edit(object, patch.as_object().unwrap()).unwrap()
        }
        "relink" => {
            let hidden =
                |prefab| json!({"prefab": prefab, "overrides": {"bulb": {"removed": random.bool()}}});
            Edit::Rewrite { object: scene.id(object), body: prefab.map_or(json!({}), hidden).to_string() }
        }
        _ => Edit::Setting {
            key: random.char('a'..='c').into(),
            value: random.bool().then(|| json!([serial])),
        },
    }
}

/// As the history keeps it.
fn stored(edit: &Edit) -> Edit {
    serde_json::from_str(&serde_json::to_string(edit).unwrap()).unwrap()
}

#[test]
fn random_edits_undo_and_redo_exactly() {
    let mut counts = BTreeMap::<&str, u32>::new();
    for seed in 0..25 {
        let (mut random, mut scene) = (Rng::with_seed(seed), with_prefabs(crowd(8)));
        let state = |scene: &Scene| (scene.text(), scene.shown());
        let (mut states, mut steps) = (vec![state(&scene)], Vec::new());
        for serial in 1..50 {
            if scene.is_empty() {
                break;
            }
            let kind = KINDS[random.usize(..KINDS.len())];
            let edit = random_edit(&mut random, &scene, kind, serial);
            let outcome = scene.apply(&edit);
            scene.check_invariants().unwrap();
            *counts.entry(if outcome.is_ok() { kind } else { "refused" }).or_default() += 1;
            match outcome {
                Ok(inverse) => {
                    states.push(state(&scene));
                    steps.push((stored(&edit), stored(&inverse)));
                }
                Err(_) => assert_eq!(Some(&state(&scene)), states.last(), "seed {seed}: {edit:?}"),
            }
        }
        assert_reopens_the_same(&scene);
        for ((edit, inverse), before) in steps.iter().zip(&states).rev() {
            scene.edit(inverse);
            assert_eq!(&state(&scene), before, "seed {seed}: undoing {edit:?}");
        }
        for (edit, _) in &steps {
            scene.edit(edit);
        }
        assert_eq!(Some(&state(&scene)), states.last(), "seed {seed}");
    }
    assert!(counts.len() == KINDS.len() + 1 && counts.values().all(|&count| count > 30), "{counts:?}");
}

#[test]
fn a_save_that_copies_from_the_last_gives_the_same_bytes_as_a_whole_one() {
    const OBJECTS: usize = 6_500;
    let (mut random, mut scene) = (Rng::with_seed(3), with_prefabs(crowd(OBJECTS)));
    let (mut file, mut counts) = (Vec::new(), BTreeMap::<&str, u32>::new());
    let mut saved = write_scene_to(&scene, None, &mut file).unwrap();
    for serial in 0..64 {
        let kind = KINDS[serial as usize % KINDS.len()];
        if scene.apply(&random_edit(&mut random, &scene, kind, serial)).is_err() {
            continue;
        }
        let old_file = std::mem::take(&mut file);
        saved = write_scene_to(&scene, Some((&saved, &mut &old_file[..])), &mut file).unwrap();
        assert!(file == scene.text().as_bytes(), "after edit {serial}, {kind}");
        if saved.rewritten < OBJECTS * 2 / 3 && file != old_file {
            *counts.entry(kind).or_default() += 1;
        }
    }
    assert!(counts.len() == KINDS.len(), "some kind of edit never let a run be copied: {counts:?}");

    // Whole runs go, the first among them, and then come back.
    let first: Vec<_> = scene.children(None).map(|it| scene.id(it)).filter(|it| *it < id("n-5000")).collect();
    let mut edit = Edit::Remove { objects: first };
    for _ in 0..2 {
        edit = scene.apply(&edit).unwrap();
        let old_file = std::mem::take(&mut file);
        saved = write_scene_to(&scene, Some((&saved, &mut &old_file[..])), &mut file).unwrap();
        assert!(file == scene.text().as_bytes());
    }
}

#[test]
fn a_patch_shows_the_same_on_a_part_as_on_a_plain_object() {
    let mut random = Rng::with_seed(5);
    for _ in 0..20 {
        let mut linked = with_prefabs(crowd(0));
        linked.edit(&insert(json!({"r": {"prefab": "room"}})));
        let mut plain = linked.snapshot();
        plain.dissolve_instances();
        for _ in 0..20 {
            let object = ["r", "r/left", "r/left/bulb", "r/left/switch"][random.usize(..4)];
            let patch = random_patch(&mut random, "r".into());
            linked.patch(object, patch.clone());
            plain.patch(object, patch.clone());
            assert_eq!(linked.shown(), plain.shown(), "{patch} on {object}");
        }
        assert_reopens_the_same(&linked);

        // Unpacking folds the outer overrides into the inner instance's.
        let unpacked = linked.extract(&[linked.at("r")], true, |id| id);
        let mut rebuilt = with_prefabs(crowd(0));
        rebuilt.edit(&Edit::insert(linked.registry(), &unpacked.records));
        assert_eq!(rebuilt.shown(), plain.shown());
    }
}
