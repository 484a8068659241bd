use diorama_components::{LinkAction, Links};
use egui::vec2;
use glam::Vec3;
use serde_json::{Value, json};

use crate::support::Sandbox;

fn file(project: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

#[test]
fn recording_makes_keys_and_scrubbing_changes_only_the_picture() {
    let project = Sandbox::of_cubes(&[("/Door", [0.0; 3])]);
    project.json("timeline new /Door assets/open.clip.json");
    let mut gui = project.gui();
    gui.click("Door");
    gui.click("Edit the clips");
    gui.click("Record changes as keys");
    gui.fill("Time", "1");
    gui.fill("Position Y", "2");
    gui.move_to(gui.rect("Pane 1").center());
    gui.press("G X 3 Enter");
    gui.click("Record changes as keys");
    let keys = || file(&project, "assets/open.clip.json")["tracks"]["Transform.position"].clone();
    assert_eq!(
        json!([keys()[0]["value"], keys()[1]["value"], keys()[2]]),
        json!([[0, 0, 0], [3, 2, 0], null])
    );

    let (steps, viewport) = (gui.steps(), gui.rect("Pane 1"));
    let pictures = ["0", "1"].map(|time| {
        gui.fill("Time", time);
        image::imageops::crop_imm(
            &gui.picture(),
            viewport.left() as u32,
            viewport.top() as u32,
            viewport.width() as u32,
            viewport.height() as u32,
        )
        .to_image()
    });
    assert!(pictures[0] != pictures[1]);
    assert_eq!((gui.position("Door"), gui.steps()), (Vec3::ZERO, steps));

    let key = gui.rect("Transform.position key 2").center();
    gui.drag(key, key + vec2(80.0, 0.0));
    assert!(keys()[1]["time"].as_f64().unwrap() > 1.05);
    gui.press("Ctrl+Z");
    assert_eq!(keys()[1]["time"], 1);
}

#[test]
fn a_drag_from_one_object_to_another_links_them() {
    let project = Sandbox::of_cubes(&[("/Plate", [-2.0, 0.0, 0.0]), ("/Door", [2.0, 0.0, 0.0])]);
    let mut gui = project.gui();
    gui.run("Link objects");
    gui.drag(gui.on_screen([-2.0, 0.0, 0.0]), gui.on_screen([2.0, 0.0, 0.0]));
    let link = &gui.scene().get::<Links>(gui.object("Plate")).unwrap().list["door"];
    assert_eq!(
        (link.action, link.target.unwrap().0),
        (LinkAction::Deactivate, gui.scene().id(gui.object("Door")))
    );
    gui.press("Ctrl+Z");
    assert!(gui.scene().get::<Links>(gui.object("Plate")).is_none());
}

#[test]
fn a_built_in_effect_is_copied_and_changed_in_the_workshop() {
    let project = Sandbox::empty();
    project.json("object create Torch Emitter.profile=builtin:sparks");
    let mut gui = project.gui();
    gui.click("Torch");
    gui.click("Edit the effect");
    gui.click("Make a copy to change…");
    gui.press("Enter");
    let stops =
        || file(&project, "assets/sparks.particles.json")["size_over_life"].as_array().map_or(0, Vec::len);
    let before = stops();
    gui.double_click("Size curve");
    assert!(stops() > before);
    gui.press("Ctrl+Z");
    assert_eq!(stops(), before);
    let emitter = gui.scene().get::<diorama_components::Emitter>(gui.object("Torch")).unwrap();
    assert_eq!(emitter.profile.as_str(), "assets/sparks.particles.json");
}

#[test]
fn a_state_and_a_layer_are_added_in_the_graph() {
    let project = Sandbox::new("game", "platformer");
    let mut gui = project.gui();
    gui.click("Expand all");
    gui.click("Figure");
    gui.click("Edit the states");
    let layers = || file(&project, "assets/hero.states.json")["layers"].as_array().unwrap().clone();
    gui.move_to(gui.rect("Add a layer").center() + vec2(20.0, 40.0));
    [true, false].into_iter().for_each(|is_pressed| gui.button(egui::PointerButton::Secondary, is_pressed));
    gui.click("Add a state");
    gui.click("Add a layer");
    assert_eq!((layers().len(), layers()[0]["states"].as_object().unwrap().len()), (2, 3));
    gui.press("Ctrl+Z Ctrl+Z");
    assert_eq!((layers().len(), layers()[0]["states"].as_object().unwrap().len()), (1, 2));
}

#[test]
fn recording_keys_the_active_flag_and_ends_when_its_panel_is_covered_or_the_scene_is_left() {
    let project = Sandbox::of_cubes(&[("/Door", [0.0; 3])]);
    project.json("timeline new /Door assets/open.clip.json");
    project.json("prefab create /Door prefabs/door.prefab.json");
    let mut gui = project.gui();
    gui.click("Door");
    gui.click("Edit the clips");
    gui.click("Record changes as keys");
    gui.fill("Time", "1");
    gui.click("Active");
    let tracks = || file(&project, "assets/open.clip.json")["tracks"].clone();
    let keyed = tracks();
    assert!(keyed["active"][1]["value"] == false && gui.scene().is_active(gui.object("Door")));

    gui.click("Assets");
    gui.click("Edit the clips");
    gui.fill("Position Y", "2");
    assert_eq!((gui.position("Door").y, tracks()), (2.0, keyed.clone()));

    gui.click("Record changes as keys");
    gui.click("Open prefab");
    gui.click("Door");
    gui.fill("Position Y", "3");
    assert_eq!((gui.position("Door").y, tracks()), (3.0, keyed));
}

#[test]
fn a_link_joins_whole_instances_and_its_value_has_the_editor_of_its_field() {
    let project = Sandbox::of_cubes(&[("/Door", [2.0, 0.0, 0.0])]);
    project.json("object create Plate");
    project.json("object create Top --parent /Plate Model.source=builtin:cube Transform.position=-2,0,0");
    project.json("prefab create /Plate prefabs/plate.prefab.json");
    project.json("link create /Door /Door on=start action=set_field name=Camera.look_at");
    let mut gui = project.gui();
    gui.run("Link objects");
    gui.drag(gui.on_screen([-2.0, 0.0, 0.0]), gui.on_screen([2.0, 0.0, 0.0]));
    assert_eq!(gui.selected(), ["Plate"]);

    gui.click("Door");
    assert!(gui.shows("Delay") && !gui.shows("Every"));
    gui.click("Value");
    gui.type_text("Plate");
    gui.press("Enter");
    let link = &gui.scene().get::<Links>(gui.object("Door")).unwrap().list["door"];
    assert_eq!(link.value, json!({"$object": gui.scene().id(gui.object("Plate"))}));

    gui.meanwhile(|| project.json(r#"component set /Door Links list={"door":{"name":"Model.source"}}"#));
    gui.click("Value");
    gui.type_text("sphere");
    gui.press("Enter");
    let link = &gui.scene().get::<Links>(gui.object("Door")).unwrap().list["door"];
    assert_eq!(link.value, json!({"$asset": "builtin:sphere"}));
}

#[test]
fn a_panel_and_what_is_locked_follow_their_files_when_those_are_renamed() {
    let project = Sandbox::of_cubes(&[("/Door", [0.0; 3])]);
    project.json("asset new-particles assets/a.particles.json");
    project.json("object create Torch Emitter.profile=assets/a.particles.json");
    let mut gui = project.gui();
    gui.click("Door");
    gui.press("L");
    gui.click("Torch");
    gui.click("Edit the effect");
    gui.meanwhile(|| project.json("asset move assets/a.particles.json assets/b.particles.json"));
    gui.meanwhile(|| project.json("asset move scenes levels"));
    gui.settle();
    assert!(gui.shows("Size curve"));
    gui.click_at(gui.on_screen([0.4, 0.4, 0.4]));
    assert!(!gui.selected().contains(&"Door"));
}
