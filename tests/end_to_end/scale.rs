//! An edit does the same work in a large scene as in a small one.

use diorama_render::{Gpu, Renderer};
use serde_json::{Value, json};

use crate::support::{Client, MAIN, Sandbox};

/// For each edit: the changes that it lists, the bytes of its step, and the objects and bytes that the renderer takes in.
fn work_among(objects: usize, gpu: &Gpu) -> Vec<[usize; 4]> {
    let cube = |number: usize| {
        (format!("n-{number}"), json!({ "name": "Cube", "order": format!("e{number:05}"), "Model": {} }))
    };
    let (project, objects) = (Sandbox::empty(), (1..=objects).map(cube).collect::<Value>());
    project.write(MAIN, json!({ "format": "diorama-scene", "version": 1, "objects": objects }).to_string());
    let (mut editor, mut renderer) = (project.editor(), Renderer::new(&gpu.device, &gpu.queue));
    editor.open_scene(MAIN);
    let edits = [
        ("object.transform", json!({ "objects": ["n-900"], "translate": [0, 1, 0] })),
        ("object.set", json!({ "object": "n-900", "name": "Box" })),
        ("object.reparent", json!({ "objects": ["n-900"], "parent": null, "index": 5 })),
        ("object.reparent", json!({ "objects": ["n-900"], "parent": "n-7" })),
        ("object.delete", json!({ "objects": ["n-900"] })),
        ("history.undo", json!({})),
    ];
    let work = |(method, parameters)| {
        renderer.sync(editor.shown_scene().unwrap(), editor.assets());
        let (cursor, kept) =
            (editor.shown_scene().unwrap().cursor(), editor.shown_history().unwrap().bytes());
        editor.call(method, parameters);
        let scene = editor.shown_scene().unwrap();
        renderer.sync(scene, editor.assets());
        let (step, stats) = (editor.shown_history().unwrap().bytes() - kept, renderer.stats());
        [
            scene.changes_since(cursor).unwrap().len(),
            step,
            stats.objects_synced,
            stats.instance_bytes_uploaded,
        ]
    };
    edits.into_iter().map(work).collect()
}

#[test]
fn moving_renaming_and_reordering_one_of_60_000_is_the_same_work_as_one_of_2_000() {
    let gpu = Gpu::headless().unwrap();
    let small = work_among(2_000, &gpu);
    assert!(small.iter().all(|[changes, step, ..]| (1..4).contains(changes) && *step < 1000), "{small:?}");
    assert_eq!(work_among(60_000, &gpu), small);
}
