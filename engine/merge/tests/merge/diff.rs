use diorama_components::registry;
use diorama_merge::{diff, listing};
use diorama_scene::text::read_scene;
use serde_json::json;

use crate::level::{file, file_with, level, patched};

#[test]
fn a_diff_speaks_in_names_and_fills_in_defaults() {
    let base = patched(&level(), &json!({ "eye": { "name": "Eye", "Camera": {} } }));
    let changes = json!({
        "crate": { "parent": "yard", "order": "a7", "Transform": { "rotation": [0, 45, 0] }, "Model": null },
        "eye": { "Camera": { "look_at": "crate" } },
        "lamp": null,
        "key": { "name": "Key", "parent": "room", "Model": { "source": "key.glb" } },
    });
    let found =
        diff(&registry(), &file(&base), &file_with(&patched(&base, &changes), json!({ "fog": 2 }))).unwrap();
    let expected = r#"~ Scene settings
    fog: none → 2
~ /Eye
    Camera.look_at: not set → /Yard/Crate
+ /Room/Key
    Model: {"source": "key.glb"}
- /Room/Lamp
    Light: {"range": 5}
~ /Yard/Crate
    parent: /Room → /Yard
    Transform.rotation: [0°, 0°, 0°] → [0°, 45°, 0°]
    Model: {"source": "builtin:cube"} → none
"#;
    assert_eq!(found.to_string(), expected);
    let as_json = serde_json::to_value(&found).unwrap();
    assert_eq!(
        (&as_json["objects"][3]["change"], &as_json["objects"][3]["fields"][0]["new"]),
        (&json!("changed"), &json!("yard"))
    );
}

#[test]
fn another_layout_of_the_same_scene_is_no_difference() {
    let by_hand = json!({ "objects": patched(&level(), &json!({ "room": { "active": true } })), "version": 1, "format": "diorama-scene" });
    assert!(diff(&registry(), &file(&level()), &by_hand.to_string()).unwrap().is_empty());
}

#[test]
fn a_listing_has_a_line_for_each_object_and_field_in_tree_order() {
    let expected = "Scene settings: fog = 2
/Room (room)
/Room/Crate (crate)
/Room/Crate: Transform.position = [1, 0, 0]
/Room/Crate: Model = {}
/Room/Lamp (lamp)
/Room/Lamp: Light.range = 5
/Yard (yard)
/Yard: Transform.position = [10, 0, 0]
/Tower (tower)
/Tower: Transform.rotation = [0°, 90°, 0°]
";
    let scene = read_scene(&registry(), &file_with(&level(), json!({ "fog": 2 }))).unwrap();
    assert_eq!(listing(&scene), expected);
}

#[test]
fn control_characters_in_a_name_do_not_break_its_line() {
    let renamed = file(&patched(&level(), &json!({ "tower": { "name": "A\nB\u{1b}" } })));
    let shown = diff(&registry(), &file(&level()), &renamed).unwrap().to_string();
    assert_eq!(shown.lines().next(), Some(r"~ /A\nB\u{1b}"));
    assert!(listing(&read_scene(&registry(), &renamed).unwrap()).contains(r"/A\nB\u{1b} (tower)"));
}
