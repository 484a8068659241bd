//! Bulk data against a plain map of cells, and through edits, copies and text.

use std::collections::BTreeMap;

use diorama_scene::{
    Edit, Scene,
    bulk::{self, Bulk, Item, Layer, Patch},
    text,
};
use glam::IVec2;
use serde_json::json;

use crate::support::{id, read, scene};

fn paint(cells: &[(i32, i32, i32)]) -> Edit {
    let mut patch = Patch::default();
    cells.iter().for_each(|&(x, y, value)| patch.set_cell(IVec2::new(x, y), value));
    Edit::Bulk { object: id("a"), layer: "tiles".into(), patch }
}

fn painted(cells: &[(i32, i32, i32)]) -> Scene {
    let mut level = scene(json!({"a": {"name": "Map"}}));
    level.apply(&paint(cells)).unwrap();
    level
}

fn data(level: &Scene) -> &Bulk {
    level.bulk(level.find(id("a")).unwrap())
}

#[test]
fn random_patches_match_a_plain_map_and_undo_exactly_after_a_trip_through_text() {
    let (mut random, mut level) = (fastrand::Rng::with_seed(9), painted(&[]));
    let (mut cells, mut undo, mut removed) = (BTreeMap::new(), Vec::new(), 0);
    for _ in 0..120 {
        let (mut patch, before) = (Patch::default(), data(&level).clone());
        let first = IVec2::new(random.i32(-300..300), random.i32(-2..2));
        for at in (0..random.i32(0..70)).map(|x| first + IVec2::X * x) {
            let value = random.i32(-1..2) * i32::MAX;
            patch.set_cell(at, value);
            cells.insert(at.to_array(), value);
        }
        let (chunk, item) = (IVec2::new(random.i32(-1..1), 40), random.u64(0..3));
        if random.bool() {
            patch.put_item(chunk, Item { id: item, values: std::array::from_fn(|_| random.f32()) });
        } else {
            removed +=
                usize::from(before.layer("tiles").chunk(chunk).is_some_and(|it| it.item(item).is_some()));
            patch.remove_item(chunk, item);
        }
        let inverse = level.apply(&Edit::Bulk { object: id("a"), layer: "tiles".into(), patch }).unwrap();
        undo.push((serde_json::to_string(&inverse).unwrap(), before));
    }
    assert!(removed > 10);
    assert!(cells.iter().all(|(&at, &value)| data(&level).layer("tiles").cell(at.into()) == value));
    assert_eq!(data(&read(&text::write_whole(&level))), data(&level));

    let mut reopened = read(&text::write_scene(&level));
    assert!(data(&reopened).is_empty());
    let files = level.regions().into_iter().map(|(name, it)| (name.to_string(), bulk::write_region(&it)));
    reopened.supply_region_files(files.map(|(name, text)| (name, text.replace('\n', "\r\n")))).unwrap();
    assert_eq!(data(&reopened), data(&level));

    for (inverse, before) in undo.into_iter().rev() {
        level.apply(&serde_json::from_str(&inverse).unwrap()).unwrap();
        assert_eq!(*data(&level), before);
    }
    assert!(data(&level).is_empty());
}

#[test]
fn a_component_edit_keeps_the_data_without_holding_it_and_a_deletion_brings_it_back() {
    let mut level = painted(&[(5, 5, 777)]);
    let (object, before) = (level.find(id("a")).unwrap(), data(&level).clone());
    let edit = level.patch_edit(object, json!({"Lamp": {}}).as_object().unwrap()).unwrap();
    let inverse = level.apply(&edit).unwrap();
    assert!(!format!("{edit:?}{inverse:?}").contains("777"));
    assert_eq!(level.describe(object)["bulk"], json!({"tiles": {"cells": 1, "items": 0}}));
    let back = level.apply(&Edit::Remove { objects: vec![id("a")] }).unwrap();
    level.apply(&back).unwrap();
    assert_eq!(*data(&level), before);
}

#[test]
fn a_snapshot_keeps_its_cells_and_tells_which_chunks_changed() {
    let mut level = painted(&[(0, 0, 1), (-1, 0, 2), (900, 900, 3)]);
    let before = level.snapshot();
    level.apply(&paint(&[(-1, 0, 9), (0, 0, 1)])).unwrap();
    let [old, new] = [&before, &level].map(|it| data(it).layer("tiles"));
    assert_eq!(old.cell(IVec2::NEG_X), 2);
    assert_eq!(old.changed_chunks(new).collect::<Vec<_>>(), [IVec2::NEG_X]);
}

#[test]
fn a_merge_keeps_both_sides_of_one_row_and_counts_clashes() {
    let base = painted(&[(0, 0, 1), (1, 0, 1), (2, 0, 1)]);
    let ours = painted(&[(0, 0, 5), (1, 0, 1), (2, 0, 6)]);
    let theirs = painted(&[(0, 0, 1), (2, 0, 7), (3, 0, 8)]);
    let (merged, clashes) = Bulk::merge([&base, &ours, &theirs].map(data));
    assert_eq!((merged.layer("tiles").read(IVec2::ZERO, IVec2::new(4, 1)), clashes), (vec![5, 0, 6, 8], 1));
}

#[test]
fn bad_text_and_bad_patches_are_refused_with_the_reason() {
    let name = "a.tiles.0.0.bulk".parse().unwrap();
    for (text, reason) in [
        ("", "not bulk data"),
        ("diorama-bulk 2\n", "update"),
        ("diorama-bulk 1\n0,0: 1\n0,1: x\n", "line 3"),
        ("diorama-bulk 1\n0,0 f: 1 2 3 4 5 6 7 8 9\n", "line 2"),
        ("diorama-bulk 1\n0,0 f: NaN\n", "finite"),
        ("diorama-bulk 1\n2147483647,0: 1 1\n", "within"),
        ("diorama-bulk 1\n256,0: 1\n", "outside the region"),
        ("diorama-bulk 1\n<<<<<<< HEAD\n", "Merge conflict"),
    ] {
        let error = bulk::read_region(text, Some(&name)).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(bulk::read_region("\u{feff}diorama-bulk 1", Some(&name)).unwrap(), Layer::default());
    let misnamed = Edit::Bulk { object: id("a"), layer: "../up".into(), patch: Patch::default() };
    assert!(painted(&[]).apply(&misnamed).is_err());
    assert!(painted(&[]).apply(&paint(&[(i32::MIN, 0, 1)])).is_err());
}
