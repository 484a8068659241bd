use diorama_components::{Camera, Collider, Light, RigidBody};
use diorama_editor::Launch;
use diorama_tests::Gui;
use egui::{Event, Modifiers, accesskit::Role, vec2};
use egui_kittest::kittest::NodeT;
use glam::Vec3;
use serde_json::json;

use super::new_steps;
use crate::support::{Client, Sandbox};

#[test]
fn every_component_has_a_row_for_each_field_that_fits_a_narrow_and_a_wide_panel() {
    let (project, registry) = (Sandbox::empty(), diorama_components::registry());
    let mut batch = project.batch();
    for kind in registry.types() {
        batch.create(&format!("/Has {}", kind.info.name), json!({ kind.info.name: {} }));
    }
    batch.ask("scene.save");
    batch.finish().succeeds();
    for width in [900.0, 2200.0] {
        let launch = Launch {
            user_folder: project.outside("user"),
            project: Some(project.root.clone()),
            scene: None,
            runtime: None,
        };
        let mut gui = Gui::start(launch, vec2(width, 2600.0));
        gui.click("Has Transform");
        let left = gui.rect("Active").left() - 10.0;
        for kind in registry.types() {
            gui.click(&format!("Has {}", kind.info.name));
            let nodes =
                gui.harness.root().children_recursive().filter(|node| node.accesskit_node().has_bounds());
            let (labels, controls): (Vec<_>, Vec<_>) = nodes
                .filter(|node| node.rect().left() >= left && (60.0..2550.0).contains(&node.rect().top()))
                .filter(|node| {
                    !matches!(
                        node.accesskit_node().role(),
                        Role::TextRun | Role::GenericContainer | Role::Unknown
                    )
                })
                .partition(|node| node.accesskit_node().role() == Role::Label);
            let shown = kind.shape.fields().iter().filter(|field| field.applies_in(&kind.defaults));
            assert!(labels.len() >= shown.count(), "{}", kind.info.name);
            for control in controls {
                assert!(
                    control.rect().right() <= width && control.rect().width() >= 16.0,
                    "{control:?} at {width}"
                );
            }
        }
    }
}

#[test]
fn every_control_has_a_name() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.click("Crate");
    for panel in ["Viewport", "Diagnostics", "Settings", "History"] {
        gui.run(panel);
        let roles = [
            Role::Button,
            Role::CheckBox,
            Role::ComboBox,
            Role::SpinButton,
            Role::TextInput,
            Role::MultilineTextInput,
        ];
        let controls: Vec<_> = gui
            .harness
            .root()
            .children_recursive()
            .filter(|it| roles.contains(&it.accesskit_node().role()))
            .collect();
        assert!(controls.len() > 30);
        for control in controls {
            assert!(
                control.accesskit_node().label().is_some_and(|name| name.contains(char::is_alphabetic)),
                "{control:?}"
            );
        }
    }
}

#[test]
fn a_number_typed_for_two_objects_changes_that_lane_of_both_in_one_step() {
    let project = Sandbox::of_cubes(&[("/A", [1.0, 0.0, 0.0]), ("/B", [2.0, 0.0, 0.0])]);
    let mut gui = project.gui();
    gui.press("Ctrl+A");
    assert_eq!((gui.value("Position X"), gui.value("Position Y")), ("—".into(), "0".into()));
    let before = gui.steps();
    gui.fill("Position Y", "1 + 2*2");
    assert_eq!(
        ["A", "B"].map(|name| gui.position(name)),
        [Vec3::new(1.0, 5.0, 0.0), Vec3::new(2.0, 5.0, 0.0)]
    );
    let field = gui.rect("Position Z").center();
    gui.drag(field, field + vec2(100.0, 0.0));
    assert!(gui.position("A").z > 0.5 && gui.position("A").z == gui.position("B").z);
    assert_eq!(new_steps(&gui, &before).len(), 2);
    gui.click("Reset Position");
    assert_eq!(gui.position("B"), Vec3::ZERO);
}

#[test]
fn typed_angles_stay_as_they_were_typed() {
    let project = Sandbox::of_cubes(&[("/A", [0.0; 3])]);
    let mut gui = project.gui();
    gui.click("A");
    gui.fill("Rotation Y", "120");
    gui.fill("Rotation X", "135");
    assert_eq!(["X", "Y", "Z"].map(|axis| gui.value(&format!("Rotation {axis}"))), ["135", "120", "0"]);
}

#[test]
fn keys_typed_into_a_field_are_no_shortcuts() {
    let project = Sandbox::of_cubes(&[("/A", [0.0; 3])]);
    let mut gui = project.gui();
    gui.click("A");
    gui.click("Name");
    gui.press("H G Delete L Enter");
    assert_eq!(gui.selected(), ["hgl"]);
}

#[test]
fn components_are_added_with_what_they_need_and_copied_reset_and_removed() {
    let project = Sandbox::of_cubes(&[("/A", [0.0; 3]), ("/B", [2.0, 0.0, 0.0])]);
    let mut gui = project.gui();
    gui.click("A");
    gui.click("Add component");
    gui.type_text("rigid");
    gui.press("Enter");
    assert!(gui.scene().get::<Collider>(gui.object("A")).is_some());
    gui.fill("Mass", "7");
    gui.click("Rigid body menu");
    gui.move_to(gui.rect("Copy component").center());
    gui.button(egui::PointerButton::Primary, true);
    let pos = gui.rect("Copy component").center();
    gui.harness.input_mut().events.push(Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed: false,
        modifiers: Modifiers::NONE,
    });
    gui.harness.step();
    let clip = gui.copied().unwrap();

    gui.click("B");
    gui.send([Event::Paste(clip)]);
    let mass = |gui: &Gui| gui.scene().get::<RigidBody>(gui.object("B")).map(|body| body.mass);
    assert_eq!(mass(&gui), Some(7.0));
    for (item, expected) in [("Reset component", Some(RigidBody::default().mass)), ("Remove component", None)]
    {
        gui.click("Rigid body menu");
        gui.click(item);
        assert_eq!(mass(&gui), expected);
    }
}

#[test]
fn choices_colours_tags_and_references_are_edited() {
    let project = Sandbox::starter();
    project.json(r#"config set tags ["enemy"]"#);
    let mut gui = project.gui();
    gui.click("Sun");
    gui.click("Kind");
    gui.click("Spot");
    gui.fill("Colour in hexadecimal", "f00");
    gui.click("Tag");
    gui.click("enemy");
    let (sun, scene) = (gui.object("Sun"), gui.scene());
    let light = scene.get::<Light>(sun).unwrap();
    assert_eq!(
        (light.kind, light.color.0, scene.tag(sun)),
        (diorama_components::LightKind::Spot, [1.0, 0.0, 0.0, 1.0], "enemy")
    );

    gui.click("Camera");
    let target = |gui: &Gui| gui.scene().get::<Camera>(gui.object("Camera")).unwrap().look_at.map(|it| it.0);
    gui.drag(gui.rect("Crate").center(), gui.rect("Look at").center());
    assert_eq!(target(&gui), Some(gui.scene().id(gui.object("Crate"))));
    gui.click("Look at");
    gui.type_text("flo");
    gui.press("Enter");
    assert_eq!(target(&gui), Some(gui.scene().id(gui.object("Floor"))));
}

#[test]
fn an_override_is_marked_and_can_be_reverted_or_applied_to_every_instance() {
    let project = Sandbox::of_cubes(&[("/Lamp", [0.0; 3])]);
    project.json("component add /Lamp Light");
    let mut gui = project.gui();
    gui.click("Lamp");
    gui.run("Create prefab");
    gui.press("Enter Ctrl+D");
    let ranges =
        |gui: &Gui| ["Lamp", "Lamp 2"].map(|name| gui.scene().get::<Light>(gui.object(name)).unwrap().range);
    gui.fill("Range", "3");
    assert_eq!(ranges(&gui), [15.0, 3.0]);
    gui.click("Revert Range to the prefab's");
    assert_eq!(ranges(&gui), [15.0, 15.0]);
    gui.press("Ctrl+Z");
    gui.click("Light menu");
    gui.click("Apply to the prefab");
    assert_eq!(ranges(&gui), [3.0, 3.0]);

    gui.click("Open prefab");
    gui.click("Lamp");
    gui.fill("Range", "9");
    gui.press("Ctrl+S");
    gui.click(crate::support::MAIN);
    assert_eq!(ranges(&gui), [9.0, 9.0]);
}
