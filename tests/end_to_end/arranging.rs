//! Laying objects out.

use serde_json::json;

use crate::support::{Client, Sandbox, assert_near};

#[test]
fn a_parent_and_its_child_moved_together_each_move_once() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.create("/Parent", json!({"Transform": {"rotation": [0, 90, 0], "scale": [2, 2, 2]}}));
    editor.cube("/Parent/Child", [0.0, 1.0, 0.0]);
    editor.call("object.transform", json!({"objects": ["/Parent/Child", "/Parent"], "translate": [1, 0, 0]}));
    assert_near(editor.world_position("/Parent"), [1.0, 0.0, 0.0]);
    assert_near(editor.world_position("/Parent/Child"), [1.0, 2.0, 0.0]);
}

#[test]
fn objects_turn_and_scale_about_a_pivot_or_else_about_themselves() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.cube("/Box", [3.0, 0.0, 0.0]);
    editor.call("object.transform", json!({"objects": ["/Box"], "scale": [2, 2, 2], "pivot": [1, 0, 0]}));
    editor.call("object.transform", json!({"objects": ["/Box"], "rotate": [0, 90, 0], "pivot": [1, 0, 0]}));
    editor.call("object.transform", json!({"objects": ["/Box"], "scale": [3, 1, 1]}));
    assert_eq!(editor.field("/Box", "Transform.position"), json!([1, 0, -4]));
    assert_eq!(editor.field("/Box", "Transform.scale"), json!([6, 2, 2]));
    editor.refuses("object.transform", json!({"objects": ["/Box"], "rotate": [0, 0, 0, 0]}), &["zeros"]);
}

#[test]
fn an_array_makes_a_grid_or_a_circle_as_one_undo_step() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.cube("/Post", [2.0, 0.0, 0.0]);
    let grid =
        json!({"objects": ["/Post"], "count": 3, "offset": [1, 0, 0], "rows": 2, "row_offset": [0, 0, 5]});
    assert_eq!(editor.call("object.array", grid)["ids"].as_array().unwrap().len(), 5);
    assert_near(editor.world_position("/Post 6"), [4.0, 0.0, 5.0]);
    editor.ask("history.undo");

    editor.call("object.array", json!({"objects": ["/Post"], "count": 4, "center": [0, 0, 0]}));
    assert_eq!(editor.names(), ["Post", "Post 2", "Post 3", "Post 4"]);
    assert_near(editor.world_position("/Post 2"), [0.0, 0.0, -2.0]);
    assert_near(editor.world_position("/Post 3"), [-2.0, 0.0, 0.0]);
}

#[test]
fn an_array_too_large_for_a_scene_is_refused_before_any_copy_is_made() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.create("/Row", json!({}));
    editor.cube("/Row/Post", [0.0; 3]);
    editor.call("object.array", json!({"objects": ["/Row/Post"], "count": 100, "offset": [1, 0, 0]}));
    editor.refuses(
        "object.array",
        json!({"objects": ["/Row"], "count": 99_999, "offset": [0, 0, 1]}),
        &["at most"],
    );
}

#[test]
fn objects_align_and_spread_by_their_bounds() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.cube("/Left", [0.0, 0.0, 0.0]);
    editor.cube("/Wide", [2.0, 7.0, 0.0]);
    editor.set("/Wide", "Transform.scale", json!([3, 3, 3]));
    editor.cube("/Right", [10.0, 3.0, 0.0]);
    let objects = json!(["/Right", "/Left", "/Wide"]);
    editor.call("object.align", json!({"objects": objects, "axis": "y", "to": "min"}));
    editor.call("object.distribute", json!({"objects": objects, "axis": "x"}));
    assert_near(editor.world_position("/Left"), [0.0, 0.0, 0.0]);
    assert_near(editor.world_position("/Wide"), [5.0, 1.0, 0.0]);
    assert_near(editor.world_position("/Right"), [10.0, 0.0, 0.0]);
}

#[test]
fn grouping_and_ungrouping_move_nothing() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    for (name, x) in [("/First", 9.0), ("/A", 0.0), ("/B", 4.0), ("/Last", 9.0)] {
        editor.cube(name, [x, 1.0, 0.0]);
    }
    let before = editor.everything();
    let group = editor.call("object.group", json!({"objects": ["/B", "/A"]}))["id"].take();
    assert_eq!(editor.names(), ["First", "Group", "A", "B", "Last"]);
    assert_near(editor.world_position("/Group"), [2.0, 0.5, 0.0]);
    assert_near(editor.world_position("/Group/B"), [4.0, 1.0, 0.0]);

    let freed = editor.call("object.ungroup", json!({"objects": [group]}));
    assert_eq!(freed, json!({"ids": [before[1]["id"], before[2]["id"]]}));
    assert_eq!(editor.everything(), before);
}

#[test]
fn a_model_that_lies_above_its_origin_drops_until_its_lowest_point_touches_the_floor() {
    let project = Sandbox::empty();
    project.write_triangle("assets/high.gltf", [[0.0, 5.0, 0.0], [1.0, 6.0, 0.0], [0.0, 7.0, 1.0]]);
    let mut editor = project.editor();
    editor.create("/Floor", json!({"Model": {}, "Transform": {"position": [0, 1, 0], "scale": [20, 1, 20]}}));
    editor.place("assets/high.gltf", "High");
    editor.call("object.drop", json!({"objects": ["/High"]}));
    assert_near(editor.world_position("/High"), [0.0, 1.5 - 5.0, 0.0]);
}

#[test]
fn a_column_of_objects_drops_into_a_stack_on_the_ground() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.cube("/Top", [0.0, 9.0, 0.0]);
    editor.cube("/Bottom", [0.0, 4.0, 0.0]);
    editor.call("object.drop", json!({"objects": ["/Top", "/Bottom"]}));
    assert_near(editor.world_position("/Bottom"), [0.0, 0.5, 0.0]);
    assert_near(editor.world_position("/Top"), [0.0, 1.5, 0.0]);
}

#[test]
fn a_tilted_crate_settles_flat_on_the_floor_and_nothing_else_moves() {
    let project = Sandbox::starter();
    let mut editor = project.editor();
    let before = editor.everything();
    editor.call("object.settle", json!({"objects": ["/Crate"]}));
    assert!((editor.world_position("/Crate").y - 0.5).abs() < 0.02);
    assert_eq!(editor.everything()[..3], before[..3]);
    editor.refuses("object.settle", json!({"objects": ["/Sun"]}), &["model"]);
}
