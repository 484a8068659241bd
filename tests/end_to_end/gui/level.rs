//! The tools that make a level.

use diorama_components::{Brush, Spline};
use diorama_shapes::{brush::polyhedron, scatter::COPIES, terrain::Ground};
use diorama_tests::Gui;
use egui::{Modifiers, Pos2};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::new_steps;
use crate::support::{Client, Sandbox, assert_near};

fn project_after(calls: &[(&str, Value)]) -> Sandbox {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    calls.iter().for_each(|(method, parameters)| drop(batch.call(method, parameters.clone())));
    batch.ask("scene.save");
    batch.finish().succeeds();
    project
}

fn one_box() -> Sandbox {
    project_after(&[("brush.create", json!({"from": [-2, 0, -1], "to": [2, 2, 1]}))])
}

fn drag(gui: &mut Gui, from: [f32; 3], to: [f32; 3]) {
    gui.drag(gui.on_screen(from), gui.on_screen(to));
}

fn click(gui: &mut Gui, point: [f32; 3]) {
    gui.click_at(gui.on_screen(point));
}

/// Its size and its volume.
fn measure(gui: &Gui, name: &str) -> ([f32; 3], f32) {
    let solid = polyhedron(gui.scene().get::<Brush>(gui.object(name)).unwrap()).unwrap();
    (solid.bounds(&Default::default()).size().into(), (solid.volume() * 1e3).round() as f32 / 1e3)
}

#[test]
fn a_room_is_drawn_pulled_extruded_hollowed_and_given_a_door() {
    let project = Sandbox::empty();
    let mut gui = project.gui();
    gui.press("D");
    let before = gui.steps();
    gui.start_drag(gui.on_screen([-2.1, 0.0, -1.9]), gui.on_screen([1.2, 0.0, 0.1]));
    gui.press("Escape");
    gui.let_go();
    assert!(gui.names().is_empty());

    drag(&mut gui, [-2.1, 0.0, -1.9], [1.2, 0.0, 0.1]);
    assert_eq!(measure(&gui, "Brush").0, [3.0, 3.0, 2.0]);
    drag(&mut gui, [-0.5, 1.5, 0.0], [-0.5, 1.5, 2.1]);
    assert_eq!(measure(&gui, "Brush").0, [3.0, 3.0, 4.0]);
    gui.holding(Modifiers::COMMAND | Modifiers::SHIFT, |gui| drag(gui, [1.0, 0.6, -1.0], [3.1, 0.6, -1.0]));
    assert_eq!(measure(&gui, "Brush 2").0, [2.0, 3.0, 4.0]);

    gui.click("Brush");
    gui.press("Shift+K");
    gui.click("Cutter");
    drag(&mut gui, [-1.0, 0.3, 2.0], [0.0, 2.0, 2.0]);
    assert_eq!(measure(&gui, "Cutter").0, [1.0, 1.75, 0.25]);
    let steps = ["Create Brush", "Resize Brush", "Extrude Brush", "Hollow Brush", "Create Cutter"];
    assert_eq!(new_steps(&gui, &before), steps);
}

#[test]
fn an_edge_is_dragged_and_a_corner_clipped_off() {
    let project = one_box();
    let mut gui = project.gui();
    gui.press("Shift+D");
    click(&mut gui, [1.0, 1.0, 1.0]);
    drag(&mut gui, [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]);
    assert_eq!(measure(&gui, "Brush").1, 12.0);
    gui.press("Ctrl+Z K");
    drag(&mut gui, [1.0, 2.0, 0.9], [1.95, 2.0, 0.0]);
    assert_eq!(measure(&gui, "Brush").1, 15.0);
}

#[test]
fn an_image_is_dropped_on_one_face_picked_up_and_clicked_onto_another() {
    let project = one_box();
    image::RgbaImage::from_pixel(4, 4, image::Rgba([200; 4]))
        .save(project.root.join("assets/tile.png"))
        .unwrap();
    let mut gui = project.gui();
    let painted = |gui: &Gui| {
        let faces = &gui.scene().get::<Brush>(gui.object("Brush")).unwrap().faces;
        faces
            .iter()
            .filter(|(_, face)| face.material.is_some())
            .map(|(name, _)| name.clone())
            .collect::<Vec<_>>()
    };
    gui.wait_for("tile");
    gui.drag(gui.rect("tile.png").center(), gui.on_screen([0.0, 2.0, 0.0]));
    assert_eq!(painted(&gui), ["top"]);
    gui.press("Shift+F");
    gui.holding(Modifiers::COMMAND, |gui| click(gui, [0.0, 2.0, 0.0]));
    click(&mut gui, [1.0, 1.0, 1.0]);
    assert_eq!(painted(&gui), ["south", "top"]);
}

#[test]
fn a_stroke_is_one_step_and_scattered_trees_are_erased_with_shift() {
    let project = Sandbox::empty();
    let mut gui = project.gui();
    gui.run("Add terrain");
    let height = |gui: &Gui| {
        Ground::of(gui.scene(), gui.object("Terrain")).unwrap().surface_at(Vec2::splat(64.0)).unwrap().0
    };
    let (before, [from, to]): (_, [Pos2; 2]) = (gui.steps(), [-3.0, 3.0].map(|x| gui.on_screen(Vec3::X * x)));
    gui.drag(from, to);
    assert!(height(&gui) > 0.3 && new_steps(&gui, &before) == ["Sculpt Terrain"]);
    gui.press("Ctrl+Z");
    gui.start_drag(from, to);
    gui.press("Escape");
    gui.let_go();
    assert_eq!((height(&gui), gui.steps().len()), (0.0, before.len()));

    gui.press("Shift+Y");
    gui.drag(from, to);
    let copies = |gui: &Gui| gui.scene().bulk(gui.object(gui.selected()[0])).layer(COPIES).item_count();
    let painted = copies(&gui);
    gui.holding(Modifiers::SHIFT, |gui| gui.drag(from, to));
    assert!(painted > 2 && copies(&gui) < painted / 2, "{painted} {}", copies(&gui));

    gui.press("Ctrl+Z L");
    let steps = gui.steps();
    gui.holding(Modifiers::SHIFT, |gui| gui.drag(from, to));
    assert_eq!(gui.steps(), steps, "what is locked is left alone");
}

#[test]
fn a_road_is_clicked_out_bent_and_the_terrain_fitted_to_it() {
    let project = project_after(&[("terrain.create", json!({"cells": 16}))]);
    let mut gui = project.gui();
    gui.press("J");
    [-4.0, 0.0, 4.0].into_iter().for_each(|x| click(&mut gui, [x, 0.0, 0.0]));
    gui.holding(Modifiers::SHIFT, |gui| drag(gui, [0.0; 3], [0.0, 2.0, 0.0]));
    let points: Vec<_> = gui
        .scene()
        .get::<Spline>(gui.object("Road"))
        .unwrap()
        .points
        .values()
        .map(|it| it.position)
        .collect();
    assert_eq!(points.len(), 3);
    assert_near(points[1].round(), [4.0, 2.0, 0.0]);
    gui.click("Fit the terrain to the spline");
    let ground = Ground::of(gui.scene(), gui.object("Terrain")).unwrap();
    assert!((ground.surface_at(Vec2::splat(8.0)).unwrap().0 - 2.0).abs() < 0.2);
}

#[test]
fn baking_happens_in_the_background_and_an_edit_marks_the_mesh_stale() {
    let project = project_after(&[("brush.create", json!({"from": [-4, -1, -4], "to": [4, 0, 4]}))]);
    let mut gui = project.gui();
    gui.run("Bake navigation");
    gui.wait_until("it is baked", |gui| gui.steps().last().is_some_and(|it| it == "Bake navigation"));
    assert!(!gui.shows("Navigation is stale"));
    gui.press("D");
    drag(&mut gui, [-2.0, 0.0, -2.0], [0.0, 0.0, 0.0]);
    gui.wait_for("Navigation is stale");
    gui.click("Navigation is stale");
    gui.wait_until("it is baked again", |gui| !gui.shows("Navigation is stale"));
}

#[test]
fn one_number_is_typed_for_all_faces_and_each_keeps_its_other() {
    let project = one_box();
    project.json("brush align /Brush --faces top --scale 1,4");
    let mut gui = project.gui();
    gui.click("Brush");
    gui.click("Transform");
    gui.fill("Scale X", "2");
    let faces = &gui.scene().get::<Brush>(gui.object("Brush")).unwrap().faces;
    assert_eq!(json!(["top", "north"].map(|name| faces[name].scale)), json!([[2.0, 4.0], [2.0, 1.0]]));
}
