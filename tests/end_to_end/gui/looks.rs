use diorama_components::{Effects, Environment, Material};

use crate::support::Sandbox;

#[test]
fn effects_are_added_tuned_reordered_and_undone_in_the_inspector() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.run("Add sky, fog and effects");
    let order = |gui: &diorama_tests::Gui| {
        let effects = gui.scene().iter::<Effects>().next().unwrap().1;
        effects.in_order().into_iter().map(|(name, _)| name.clone()).collect::<Vec<_>>()
    };
    for title in ["Pixelation", "Bloom"] {
        gui.click("Add an effect");
        gui.click(title);
    }
    gui.fill("Size", "9");
    assert_eq!(gui.scene().iter::<Effects>().next().unwrap().1.list["pixelation"].parameters["size"], 9.0);
    gui.click("Run Bloom later");
    assert_eq!(order(&gui), ["pixelation", "bloom"]);
    gui.click("Remove Pixelation");
    assert_eq!(order(&gui), ["bloom"]);
    gui.press("Ctrl+Z Ctrl+Z");
    assert_eq!(order(&gui), ["bloom", "pixelation"]);
}

#[test]
fn an_effect_on_the_cpu_is_made_and_tuned_in_the_inspector_and_reloads_when_it_is_saved() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.run("Add sky, fog and effects");
    gui.click("Add an effect");
    gui.click("New CPU effect…");
    gui.type_text("grain");
    gui.press("Enter");
    gui.fill("Shades", "2");
    let is_pure = |gui: &mut diorama_tests::Gui| {
        let (corner, picture) = (gui.rect("Pane 1").center() + egui::vec2(-150.0, 60.0), gui.picture());
        let row = (0..20).map(|x| picture[(corner.x as u32 + x, corner.y as u32)]);
        row.filter(|pixel| pixel.0.iter().all(|channel| matches!(channel, 0 | 255))).count() > 15
    };
    assert!(is_pure(&mut gui));
    project.replace_in("assets/grain.effect.luau", "self.shades", "self.shapes");
    gui.wait_for("assets/grain.effect.luau:16: ");
    assert!(is_pure(&mut gui));
    gui.press("Ctrl+Z");
    assert!(!is_pure(&mut gui));
}

#[test]
fn choosing_one_face_of_a_sky_fills_in_the_rest() {
    let project = Sandbox::starter();
    project.write_sky_faces();
    project.json("object create Sky Environment.sky=faces");
    let mut gui = project.gui();
    gui.click("Sky");
    assert!(!gui.shows("Horizon colour"));
    gui.click("Down");
    gui.click("BrightFront");
    let faces = &gui.scene().get::<Environment>(gui.object("Sky")).unwrap().sky_faces;
    assert!(faces.paths().iter().all(Option::is_some));
    assert_eq!(faces.paths()[3], Some("assets/sky/BrightBottom.png"));
}

#[test]
fn a_shaders_parameters_show_in_the_inspector_and_so_does_its_error_once_it_is_saved_broken() {
    let project = Sandbox::of_cubes(&[("/Cube", [0.0; 3])]);
    project.json("shader new assets/rim.wgsl");
    project.json("component add /Cube Material shader=assets/rim.wgsl");
    let mut gui = project.gui();
    gui.click("Cube");
    gui.fill("Strength", "7");
    assert_eq!(gui.scene().get::<Material>(gui.object("Cube")).unwrap().parameters["strength"], 7.0);
    project.replace_in("assets/rim.wgsl", "return changed", "return unchanged");
    gui.wait_for("assets/rim.wgsl:17: ");
}

#[test]
fn the_statistics_count_what_is_in_view() {
    let project = Sandbox::of_cubes(&[("/A", [0.0; 3]), ("/B", [2.0, 0.0, 0.0])]);
    let mut gui = project.gui();
    assert!(!gui.shows("Objects in view"));
    gui.run("Statistics");
    gui.wait_for("Triangles 24");
    assert!(gui.shows("Objects in view 2"));
}

#[test]
fn an_editor_whose_device_is_lost_closes_and_the_next_has_its_unsaved_edits() {
    let project = Sandbox::empty();
    let mut gui = project.gui();
    gui.run("Add cube");
    gui.lose_device();
    assert!(gui.editor().workspace().is_none());
    let gui = project.gui();
    assert_eq!(gui.names(), ["Cube"]);
    assert!(gui.editor().workspace().unwrap().log().events().any(|event| event.code == "render.device_lost"));
}
