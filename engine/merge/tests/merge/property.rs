use std::collections::{BTreeMap, BTreeSet};

use diorama_components::registry;
use diorama_merge::{Change, Side, conflicts, diff, edits_to, merge, resolve};
use diorama_scene::{Scene, text::write_scene};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    level::{applied, file, load},
    random_edits::Author,
};

const SEEDS: u64 = 400;

/// A base with two wings, and two authors who have edited it, each in one wing if `apart`.
fn diverge(seed: u64, apart: bool) -> (Scene, [Author; 2]) {
    let mut rng = Rng::with_seed(seed);
    let mut base = load(&file(&json!({ "east": {}, "west": {} })));
    for wing in ["east", "west"] {
        let mut builder = Author::new(&base, wing, Some(wing), &mut rng);
        (0..3).for_each(|_| builder.create());
        (0..3).for_each(|_| builder.edit());
        base = builder.scene;
    }
    let authors = [("ours", "east"), ("theirs", "west")].map(|(name, wing)| {
        let mut author = Author::new(&base, name, apart.then_some(wing), &mut rng);
        (0..rng.u8(1..7)).for_each(|_| author.edit());
        author
    });
    (base, authors)
}

#[test]
fn edits_that_do_not_touch_each_other_all_survive() {
    for seed in 0..SEEDS {
        let (base, [ours, theirs]) = diverge(seed, true);
        let merged =
            merge(&registry(), &write_scene(&base), &write_scene(&ours.scene), &write_scene(&theirs.scene));
        assert_eq!(merged.unwrap().text, write_scene(&applied(&ours.scene, &theirs.edits)), "seed {seed}");
    }
}

/// Every value of a file, by object and JSON pointer. It shares no code with the merge.
fn leaves(file: &str) -> BTreeMap<(String, String), Value> {
    let file: Value = serde_json::from_str(file).unwrap();
    let mut found = BTreeMap::new();
    for (id, object) in file["objects"].as_object().unwrap() {
        let mut pending = vec![(String::new(), object)];
        while let Some((pointer, value)) = pending.pop() {
            match value {
                Value::Object(members) => {
                    pending.extend(members.iter().map(|(key, it)| (format!("{pointer}/{key}"), it)))
                }
                _ => drop(found.insert((id.clone(), pointer), value.clone())),
            }
        }
    }
    found
}

fn is_default(value: &Value) -> bool {
    [json!([0, 0, 0]), json!([0, 0, 0, 1]), json!([1, 1, 1]), json!(true)].contains(value)
}

/// Whether a conflict record holds `value` as their value at that place.
fn is_recorded(records: &Value, (id, pointer): &(String, String), value: Option<&Value>) -> bool {
    records.as_object().into_iter().flatten().any(|(_, record)| {
        let (theirs, rest) = match record["field"].as_array() {
            Some(_) if record["object"] != *id => return false,
            Some(keys) => {
                let prefix: String = keys.iter().map(|key| format!("/{}", key.as_str().unwrap())).collect();
                let Some(rest) = pointer.strip_prefix(&prefix) else { return false };
                (&record["theirs"], rest)
            }
            None if record["theirs"].get(id).is_none() => return false,
            None => (&record["theirs"][id], &**pointer),
        };
        value.is_none_or(|value| theirs.pointer(rest) == Some(value))
    })
}

#[test]
fn no_change_is_dropped_without_a_record_and_any_resolution_is_valid() {
    let mut seen = BTreeSet::new();
    for seed in 0..SEEDS {
        let (base, [ours, theirs]) = diverge(seed, false);
        let files = [&base, &ours.scene, &theirs.scene].map(write_scene);
        let merged = merge(&registry(), &files[0], &files[1], &files[2]).unwrap();
        let scene = load(&merged.text);
        scene.check_invariants().unwrap();
        assert_eq!(write_scene(&scene), merged.text, "seed {seed}");

        let records = scene.settings().get("conflicts").cloned().unwrap_or_default();
        let ([base, ours, theirs], result) =
            (files.each_ref().map(|file| leaves(file)), leaves(&merged.text));
        for (side, version) in [(Side::Ours, &ours), (Side::Theirs, &theirs)] {
            let is_instance = |version: &BTreeMap<_, _>, id: &String| {
                version.contains_key(&(id.clone(), "/prefab".to_owned()))
            };
            for key in version.keys().chain(base.keys()).filter(|key| version.get(key) != base.get(key)) {
                // A conversion respells every field: a default is written as an override, and the rest are inherited.
                let respelt = is_instance(&result, &key.0) != is_instance(&base, &key.0)
                    && version.get(key).is_none_or(is_default);
                let survives = result.get(key) == version.get(key) || respelt;
                let recorded = side == Side::Theirs && is_recorded(&records, key, version.get(key));
                assert!(survives || recorded, "seed {seed}: {side:?} lost {key:?}");
            }
        }

        seen.extend(merged.conflicts.is_empty().then_some("clean"));
        for conflict in &merged.conflicts {
            let says = |words: &str| conflict.ours.contains(words) || conflict.theirs.contains(words);
            let kinds = [
                ("field", records[&conflict.key]["kind"] == "field"),
                ("place", conflict.key.ends_with(":place")),
                (
                    "cycle",
                    conflict.key.ends_with(":place") && conflict.theirs_value.as_object().unwrap().len() > 1,
                ),
                ("we deleted", conflict.ours.starts_with("deleted") && says("changed")),
                ("they deleted", conflict.theirs.starts_with("deleted") && says("changed")),
                ("added under deleted", says("added") && says("deleted")),
                ("made an instance", says("an instance")),
                ("unpacked", says("unpacked")),
            ];
            seen.extend(kinds.into_iter().filter(|(_, occurred)| *occurred).map(|(kind, _)| kind));
        }
        let mut rng = Rng::with_seed(seed);
        for chance_of_theirs in [0.5, 1.0] {
            let mut scene = scene.snapshot();
            for conflict in &merged.conflicts {
                let side = if rng.f32() < chance_of_theirs { Side::Theirs } else { Side::Ours };
                let edits = resolve(&scene, &conflict.key, side).unwrap_or_else(|reason| {
                    assert!(
                        reason.contains("first") || reason.contains("no longer"),
                        "seed {seed}: {reason}"
                    );
                    resolve(&scene, &conflict.key, Side::Ours).unwrap()
                });
                scene = applied(&scene, &edits);
            }
            assert_eq!(conflicts(&scene), []);
        }
    }
    assert_eq!(seen.len(), 9, "only {seen:?} occurred");
}

#[test]
fn edits_reach_any_other_version_and_undo_exactly() {
    let mut seen = Vec::new();
    for seed in 0..SEEDS {
        let (base, [ours, theirs]) = diverge(seed, false);
        for target in [&base, &theirs.scene].map(write_scene) {
            let edits = edits_to(&ours.scene, &target).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(write_scene(&applied(&ours.scene, &edits)), target, "seed {seed}");
            let found = diff(&registry(), &write_scene(&ours.scene), &target).unwrap();
            assert!(found.is_empty() || !edits.is_empty());
            seen.extend(found.objects.iter().map(|object| object.change));
        }
    }
    assert!([Change::Added, Change::Removed, Change::Changed].iter().all(|change| seen.contains(change)));
}
