//! Instances that stay linked to their prefabs.

use std::fs;

use diorama_workspace::Workspace;
use serde_json::{Value, json};

use crate::support::{Client, MAIN, Sandbox, assert_mentions, assert_near};

const LAMP: &str = "prefabs/lamp.prefab.json";
const STREET: &str = "prefabs/street.prefab.json";

/// A scene with two instances, /Lamp and /Other, of a prefab that holds a Bulb.
fn two_lamps(project: &Sandbox) -> Workspace {
    let mut editor = project.editor();
    let id = editor.cube("/Lamp", [5.0, 0.0, 0.0]);
    editor.create("/Lamp/Bulb", json!({"Light": {"range": 4}, "Transform": {"position": [0, 2, 0]}}));
    assert_eq!(editor.call("prefab.create", json!({"object": "/Lamp", "path": LAMP})), json!({"id": id}));
    assert_eq!(editor.get("/Lamp")["id"], *id);
    editor.place(LAMP, "Other");
    editor
}

fn in_prefab(editor: &mut Workspace, path: &str, change: impl FnOnce(&mut Workspace)) {
    editor.open_scene(path);
    change(editor);
    editor.open_scene(MAIN);
}

fn nest_in_street(editor: &mut Workspace) {
    editor.call("object.group", json!({"objects": ["/Other"], "name": "Street"}));
    editor.call("prefab.create", json!({"object": "/Street", "path": STREET}));
}

fn assert_same_after_reopening(mut editor: Workspace, project: &Sandbox) {
    editor.call("scene.save", json!({"all": true}));
    let objects = editor.everything();
    drop(editor);
    fs::remove_dir_all(project.root.join(".diorama")).unwrap();
    assert_eq!(project.batch().everything(), objects);
}

#[test]
fn instances_are_counted_in_reads_and_their_contents_are_not_saved_into_the_scene() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    assert_near(editor.world_position("/Lamp/Bulb"), [5.0, 2.0, 0.0]);
    assert_near(editor.world_position("/Other/Bulb"), [0.0, 2.0, 0.0]);
    assert_eq!((editor.ask("scene.stats")["triangles"].take(), editor.names().len()), (json!(24), 4));
    editor.refuses("prefab.create", json!({"object": "/Other", "path": LAMP}), &["exists"]);
    assert_same_after_reopening(editor, &project);
    assert!(!project.read(MAIN).contains("Bulb"));
}

#[test]
fn a_change_reaches_instances_at_every_depth_and_variants_but_not_overridden_fields() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    nest_in_street(&mut editor);
    editor.place(LAMP, "Spot");
    editor.set("/Spot/Bulb", "Light.kind", json!("spot"));
    editor.call("prefab.create", json!({"object": "/Spot", "path": "prefabs/spot.prefab.json"}));
    editor.set("/Lamp/Bulb", "Light.range", json!(4));

    in_prefab(&mut editor, LAMP, |editor| editor.set("/Lamp/Bulb", "Light.range", json!(9)));
    let ranges =
        ["/Lamp/Bulb", "/Street/Other/Bulb", "/Spot/Bulb"].map(|bulb| editor.field(bulb, "Light.range"));
    assert_eq!(ranges, [4, 9, 9]);
    assert_eq!(editor.field("/Spot/Bulb", "Light.kind"), "spot");
    assert_same_after_reopening(editor, &project);
}

#[test]
fn an_override_holds_when_its_object_is_renamed_in_the_prefab() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    editor.set("/Lamp/Bulb", "Light.range", json!(7));
    editor.ask("scene.save");
    drop(editor);
    project.json(&format!("--scene {LAMP} object set /Lamp/Bulb --name Globe"));
    assert_eq!(project.batch().field("/Lamp/Globe", "Light.range"), 7);
}

#[test]
fn a_prefab_is_placed_at_a_position_and_turned_from_its_own_rotation() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    in_prefab(&mut editor, LAMP, |editor| editor.set("/Lamp", "Transform.rotation", json!([90, 0, 0])));
    editor.call("asset.place", json!({"path": LAMP, "position": [1, 1, 1], "rotation": [0, 90, 0]}));
    assert_near(editor.world_position("/Lamp 2/Bulb"), [3.0, 1.0, 1.0]);
    assert_eq!(editor.prefab_scene(LAMP).map(|prefab| prefab.len()), Some(2));
    assert!(editor.prefab_scene(STREET).is_none());
}

fn change_structure(editor: &mut Workspace) {
    editor.create("/Lamp/Bulb/Moth", json!({}));
    editor.call("component.add", json!({"object": "/Lamp/Bulb", "component": "Collider"}));
    editor.call("component.remove", json!({"object": "/Lamp", "component": "Model"}));
    editor.set("/Lamp/Bulb", "Light.range", json!(7));
}

#[test]
fn overrides_are_listed_and_reverted_one_by_one_or_together() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    let before = editor.everything();
    change_structure(&mut editor);
    let listed = editor.call("prefab.overrides", json!({"object": "/Lamp"})).to_string();
    assert_mentions(
        &listed,
        &["Lamp loses Model", "Bulb gains Collider", "Bulb: Light.range", "Moth is added"],
    );

    editor.refuses("prefab.revert", json!({"object": "/Lamp/Bulb", "field": "range"}), &["component"]);
    editor.call("prefab.revert", json!({"object": "/Lamp/Bulb", "component": "Light", "field": "range"}));
    assert_eq!(editor.field("/Lamp/Bulb", "Light.range"), 4);
    assert_eq!(editor.field("/Lamp/Bulb", "Collider.shape"), "box");
    editor.call("prefab.revert", json!({"object": "/Lamp"}));
    assert_eq!(editor.everything(), before);

    editor.call("object.delete", json!({"objects": ["/Lamp/Bulb"]}));
    assert_eq!(editor.names(), ["Lamp", "Other", "Bulb"]);
    editor.call("prefab.revert", json!({"object": "/Lamp"}));
    assert_eq!(editor.everything(), before);
}

#[test]
fn applied_overrides_reach_every_instance_and_one_undo_takes_back_both_files() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    change_structure(&mut editor);
    let (objects, file) = (editor.everything(), project.read(LAMP));
    editor.call("prefab.apply", json!({"object": "/Lamp"}));
    assert_eq!(editor.names(), ["Lamp", "Bulb", "Moth", "Other", "Bulb", "Moth"]);
    assert_eq!(editor.field("/Other/Bulb", "Light.range"), 7);
    assert_eq!(editor.field("/Other", "Model.source"), Value::Null);
    assert_near(editor.world_position("/Other"), [0.0; 3]);

    editor.ask("history.undo");
    assert_eq!((editor.everything(), project.read(LAMP)), (objects, file));
    editor.ask("history.redo");
    project.replace_in(LAMP, "Moth", "Fly");
    editor.refuses("history.undo", json!({}), &[LAMP, "changed since"]);
    assert_eq!(editor.names().len(), 6);
}

#[test]
fn unpacking_keeps_ids_and_looks_and_leaves_inner_instances_linked() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    nest_in_street(&mut editor);
    editor.set("/Street/Other/Bulb", "Light.kind", json!("spot"));
    let ids = editor.listed("id", json!({}));
    editor.call("prefab.unpack", json!({"object": "/Street"}));
    editor.call("prefab.unpack", json!({"object": "/Lamp"}));
    assert_eq!(editor.listed("id", json!({})), ids);

    in_prefab(&mut editor, LAMP, |editor| editor.set("/Lamp/Bulb", "Light.range", json!(9)));
    assert_eq!(["/Lamp/Bulb", "/Street/Other/Bulb"].map(|bulb| editor.field(bulb, "Light.range")), [4, 9]);
    assert_eq!(editor.field("/Street/Other/Bulb", "Light.kind"), "spot");
    assert_same_after_reopening(editor, &project);
}

#[test]
fn a_cycle_is_refused_with_its_chain_however_it_would_come_about() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    nest_in_street(&mut editor);
    let text = editor.call("object.copy", json!({"objects": ["/Street"]}))["text"].take();
    let chain = format!("{LAMP} → {STREET} → {LAMP}");
    in_prefab(&mut editor, LAMP, |editor| {
        editor.refuses("asset.place", json!({"path": STREET}), &[&chain]);
        editor.refuses("object.paste", json!({"text": text}), &[&chain]);
    });
    editor.call("object.reparent", json!({"objects": ["/Street"], "parent": "/Lamp"}));
    editor.refuses("prefab.apply", json!({"object": "/Lamp"}), &[&chain]);

    fs::remove_file(project.root.join(LAMP)).unwrap();
    editor.refuses("prefab.create", json!({"object": "/Lamp/Street", "path": LAMP}), &[&chain]);
}

#[test]
fn a_cycle_made_outside_the_editor_gives_placeholders_and_is_reported() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    nest_in_street(&mut editor);
    editor.ask("scene.save");
    project.replace_in(STREET, LAMP, STREET);
    assert_eq!(project.batch().names(), ["Lamp", "Bulb", "Street", "Other"]);
    assert_mentions(&project.diorama("check").exits(1, &[]).stdout, &[&format!("{STREET} → {STREET}")]);
}

#[test]
fn unparenting_inside_a_prefab_or_out_of_an_instance_undoes_exactly() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    editor.ask("scene.save");
    for path in [LAMP, MAIN] {
        editor.open_scene(path);
        let (objects, file) = (editor.everything(), project.read(path));
        let (id, position) = (editor.get("/Lamp/Bulb")["id"].take(), editor.world_position("/Lamp/Bulb"));
        editor.call("object.reparent", json!({"objects": ["/Lamp/Bulb"], "parent": null}));
        assert_eq!((editor.get("/Bulb")["id"].take(), editor.world_position("/Bulb")), (id, position));
        editor.ask("history.undo");
        editor.ask("scene.save");
        assert_eq!((editor.everything(), project.read(path)), (objects, file));
    }
}

#[test]
fn a_part_that_was_taken_out_comes_back_when_its_removal_is_reverted() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    editor.call("object.reparent", json!({"objects": ["/Lamp/Bulb"], "parent": null}));
    editor.create("/Eye", json!({"Camera": {"look_at": "/Bulb"}}));
    editor.call("prefab.revert", json!({"object": "/Lamp"}));
    assert_eq!(editor.names(), ["Lamp", "Bulb", "Other", "Bulb", "Bulb", "Eye"]);
    assert_eq!(editor.field("/Eye", "Camera.look_at"), editor.get("/Bulb")["id"]);
    assert_same_after_reopening(editor, &project);
}

#[test]
fn without_its_prefab_an_instance_keeps_its_overrides_and_can_be_deleted() {
    let project = Sandbox::empty();
    let mut editor = two_lamps(&project);
    change_structure(&mut editor);
    editor.ask("scene.save");
    drop(editor);
    let prefab = project.read(LAMP);
    fs::remove_file(project.root.join(LAMP)).unwrap();

    let mut batch = project.batch();
    assert_eq!(batch.names(), ["Lamp", "Moth", "Other"]);
    assert_near(batch.world_position("/Lamp"), [5.0, 0.0, 0.0]);
    batch.refuses("prefab.unpack", json!({"object": "/Lamp"}), &["missing"]);
    batch.call("object.delete", json!({"objects": ["/Other"]}));
    batch.finish().exits(1, &["placeholders", LAMP]);

    project.write(LAMP, prefab);
    let mut batch = project.batch();
    assert_eq!(batch.field("/Lamp/Bulb", "Light.range"), 7);
    assert_eq!(batch.listed("name", json!({"parent": "/Lamp/Bulb"})), ["Moth"]);
}

#[test]
fn references_into_out_of_and_within_a_new_prefab_hold() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    editor.create("/Rig", json!({"Camera": {}}));
    editor.create("/Rig/Child", json!({"Camera": {"look_at": "/Floor"}}));
    editor.set("/Rig", "Camera.look_at", json!("/Rig/Child"));
    editor.set("/Camera", "Camera.look_at", json!("/Rig"));
    editor.create("/Watcher", json!({"Camera": {"look_at": "/Rig/Child"}}));
    editor.call("prefab.create", json!({"object": "/Rig", "path": "rig.prefab.json"}));
    editor.place("rig.prefab.json", "Second");

    for (from, to) in [
        ("/Rig", "/Rig/Child"),
        ("/Camera", "/Rig"),
        ("/Watcher", "/Rig/Child"),
        ("/Rig/Child", "/Floor"),
        ("/Second", "/Second/Child"),
    ] {
        assert_eq!(editor.field(from, "Camera.look_at"), editor.get(to)["id"], "{from}");
    }
    assert_same_after_reopening(editor, &project);
    project.diorama("check").succeeds();
}

#[test]
fn undoing_the_creation_of_a_prefab_deletes_its_file_even_in_a_later_invocation() {
    let project = Sandbox::starter();
    let before = project.read(MAIN);
    project.json(&format!("prefab create /Crate {LAMP}"));
    assert_eq!(project.diorama("history undo").succeeds().stderr, "");
    assert_eq!((project.read(MAIN), project.root.join(LAMP).exists()), (before, false));
    assert_eq!(project.diorama("history redo").succeeds().stderr, "");
    assert_eq!(project.json("scene stats")["triangles"], 24);
}

#[test]
fn several_objects_become_one_instance_named_after_the_file_in_one_undo_step() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    let before = editor.everything();
    let made = editor.call("prefab.create", json!({"object": "/Crate", "with": ["/Floor"], "path": STREET}));
    assert_eq!(editor.names(), ["Sun", "Camera", "street", "Floor", "Crate"]);
    assert_eq!(editor.get("/street/Crate")["instance"], made["id"]);
    assert_near(editor.world_position("/street/Crate"), [0.0, 3.0, 0.0]);

    assert_eq!(editor.ask("history.undo")["label"], "Create prefab from 2 objects");
    assert_eq!((editor.everything(), project.root.join(STREET).exists()), (before, false));
}
