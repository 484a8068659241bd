//! Moving, copying and deleting objects in the tree.

use serde_json::json;

use crate::support::{Client, MAIN, Sandbox, assert_near};

#[test]
fn reparenting_keeps_the_world_position_warns_of_shear_and_undoes_exactly() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.create("/Parent", json!({"Transform": {"rotation": [0, 15, 0], "scale": [1, 2, 3]}}));
    editor.create("/Cube", json!({"Transform": {"position": [4, 5, 6], "rotation": [30, 40, 0]}}));
    editor.ask("scene.save");
    let before = project.read(MAIN);

    editor.call("object.reparent", json!({"objects": ["/Cube"], "parent": "/Parent"}));
    assert_near(editor.world_position("/Parent/Cube"), [4.0, 5.0, 6.0]);
    assert!(editor.log().events().any(|event| event.message.contains("shear")));
    editor.ask("history.undo");
    editor.ask("scene.save");
    assert_eq!(project.read(MAIN), before);
}

#[test]
fn an_index_counts_among_the_other_siblings() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    for name in ["/A", "/B", "/C", "/D"] {
        editor.create(name, json!({}));
    }
    for (objects, index, expected) in [
        (json!(["/A"]), 2, ["B", "C", "A", "D"]),
        (json!(["/D", "/C"]), 0, ["D", "C", "B", "A"]),
        (json!(["/C"]), 99, ["D", "B", "A", "C"]),
    ] {
        let moved =
            editor.call("object.reparent", json!({"objects": objects, "parent": null, "index": index}));
        assert_eq!((moved, editor.names()), (json!({}), expected.map(String::from).into()));
    }
}

#[test]
fn an_object_cannot_go_inside_itself() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.create("/A", json!({}));
    editor.create("/A/B", json!({}));
    for parent in ["/A", "/A/B"] {
        editor.refuses("object.reparent", json!({"objects": ["/A"], "parent": parent}), &["cycle"]);
    }
}

#[test]
fn an_object_scaled_to_zero_still_moves_and_what_is_impossible_is_refused_with_the_reason() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.create("/Flat", json!({"Transform": {"scale": [0, 0, 0]}}));
    editor.cube("/Flat/Child", [1.0, 0.0, 0.0]);
    editor.cube("/Other", [5.0, 0.0, 0.0]);

    editor.call(
        "object.transform",
        json!({"objects": ["/Flat"], "translate": [0, 2, 0], "rotate": [0, 45, 0]}),
    );
    editor.set("/Flat/Child", "Transform.position", json!([3, 0, 0]));
    assert_near(editor.world_position("/Flat/Child"), [0.0, 2.0, 0.0]);
    let reason = ["/Flat", "scale of zero"];
    editor.refuses("object.transform", json!({"objects": ["/Flat/Child"], "translate": [1, 0, 0]}), &reason);
    editor.refuses("object.reparent", json!({"objects": ["/Other"], "parent": "/Flat"}), &reason);
    editor.call("object.reparent", json!({"objects": ["/Flat/Child"], "parent": null}));
    assert_near(editor.world_position("/Child"), [0.0, 2.0, 0.0]);
    editor.shown_scene().unwrap().check_invariants().unwrap();
}

#[test]
fn in_a_duplicate_references_to_its_own_objects_follow_and_others_stay() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    let outside = editor.create("/Outside", json!({}));
    editor.create("/Rig", json!({"Camera": {}}));
    let child = editor.create("/Rig/Child", json!({"Camera": {"look_at": "/Outside"}}));
    editor.set("/Rig", "Camera.look_at", json!(child));

    let copies = editor.call("object.duplicate", json!({"objects": ["/Rig", "/Rig/Child"]}));
    assert_eq!(copies, json!({"ids": [editor.get("/Rig 2")["id"]]}));
    assert_eq!(editor.field("/Rig 2", "Camera.look_at"), editor.get("/Rig 2/Child")["id"]);
    assert_eq!(editor.field("/Rig 2/Child", "Camera.look_at"), *outside);
    assert_eq!(editor.field("/Rig", "Camera.look_at"), *child);
}

#[test]
fn deleting_takes_descendants_and_is_refused_whole_if_one_object_is_unknown() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    editor.create("/Crate/Lid", json!({}));
    editor.refuses("object.delete", json!({"objects": ["/Crate", "/Ghost"]}), &["/Ghost"]);
    assert_eq!(
        editor.call("object.delete", json!({"objects": ["/Crate/Lid", "/Crate", "/Crate"]})),
        json!({})
    );
    assert_eq!(editor.names(), ["Sun", "Camera", "Floor"]);
}

#[test]
fn copied_objects_paste_into_another_project_at_the_same_place_in_the_world() {
    let (source, destination) = (Sandbox::empty(), Sandbox::empty());
    let (mut from, mut to) = (source.editor(), destination.editor());
    from.create("/Shelf", json!({"Transform": {"position": [10, 0, 0], "rotation": [0, 90, 0]}}));
    let box_id = from.cube("/Shelf/Box", [1.0, 0.0, 0.0]);
    from.create("/Shelf/Box/Eye", json!({"Camera": {"look_at": box_id}}));
    let text = from.call("object.copy", json!({"objects": ["/Shelf/Box"]}))["text"].take();

    to.create("/Table", json!({"Transform": {"position": [0, 5, 0], "scale": [2, 2, 2]}}));
    to.call("object.paste", json!({"text": text}));
    let pasted = to.call("object.paste", json!({"text": text, "parent": "/Table"}));
    assert_near(to.world_position("/Box"), [10.0, 0.0, -1.0]);
    assert_near(to.world_position("/Table/Box"), [10.0, 0.0, -1.0]);
    assert_eq!(to.field("/Table/Box/Eye", "Camera.look_at"), pasted["ids"][0]);
    to.refuses("object.paste", json!({"text": "a shopping list"}), &["not Diorama objects"]);
}
