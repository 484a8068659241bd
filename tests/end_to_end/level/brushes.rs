use std::{collections::BTreeMap, f64::consts::PI};

use glam::Vec2;

use super::*;
use crate::support::{Sandbox, assert_near};

#[test]
fn each_form_is_closed_and_has_its_volume() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    let polygon = |sides: f64| sides / 2.0 * (2.0 * PI / sides).sin();
    for (form, count, low, high) in [
        ("box", 1, 32.0, 32.0),
        ("wedge", 1, 16.0, 16.0),
        ("cylinder", 16, 8.0 * polygon(16.0), 8.0 * PI * 1.02),
        ("stairs", 4, 20.0, 20.0),
        ("arch", 8, 9.0, 24.0),
    ] {
        let made = json!({"name": form, "form": form, "count": count, "from": [0, 0, 0], "to": [4, 2, 4]});
        editor.call("brush.create", made);
        let volume = volume(&mut editor, &format!("/{form}"));
        assert!((low - 1e-3..high + 1e-3).contains(&volume), "{form}: {volume}");
    }
    editor.refuses("brush.create", json!({"from": [0, 0, 0], "to": [1, 0, 1]}), &[]);
}

#[test]
fn boxes_that_share_a_face_and_a_door_flush_with_the_floor_stay_closed_and_the_hole_follows_its_cutter() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.block("Left", [0.0; 3], [4.0, 3.0, 0.5]);
    editor.block("Right", [4.0, 0.0, 0.0], [8.0, 3.0, 0.5]);
    editor.block("Floor", [0.0, -1.0, -2.0], [8.0, 0.0, 2.0]);
    editor.cutter("Door", [3.5, 0.0, 0.0], [4.5, 2.0, 0.5]);
    let is_open = |editor: &mut Workspace, x| {
        physics(editor).cast(None, Vec3::new(x, 1.0, -1.0), Vec3::Z, 3.0, &Filter::default()).is_none()
    };
    for (name, expected) in [("/Left", 5.5), ("/Right", 5.5), ("/Floor", 32.0)] {
        assert_about(volume(&mut editor, name), expected, 1e-4);
    }
    assert_eq!([1.0, 4.1].map(|x| is_open(&mut editor, x)), [false, true]);

    editor.shift("/Door", [-3.0, 0.0, 0.0]);
    assert_about(volume(&mut editor, "/Left"), 5.0, 1e-4);
    assert_about(volume(&mut editor, "/Right"), 6.0, 1e-4);
    assert_eq!([1.0, 4.1].map(|x| is_open(&mut editor, x)), [true, false]);
}

#[test]
fn an_edit_rebuilds_only_the_brushes_that_it_touches() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    for index in 0..20 {
        let x = index as f32 * 4.0;
        editor.block(&format!("W{index}"), [x, 0.0, 0.0], [x + 4.0, 3.0, 0.5]);
    }
    editor.cutter("Door", [1.0, 0.0, -1.0], [2.0, 2.0, 1.0]);
    let mut shapes = Shapes::of(scene(&mut editor));
    let mut rebuilt = |editor: &mut Workspace| {
        let scene = scene(editor);
        let names = shapes.follow(scene).into_iter().map(|it| scene.name(it).to_owned());
        names
            .filter(|name| name != "Door")
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect::<Vec<_>>()
    };
    editor.call("brush.push", json!({"object": "/W7", "face": "top", "distance": 1}));
    assert_eq!(rebuilt(&mut editor), ["W7"]);
    editor.shift("/Door", [20.0, 0.0, 0.0]);
    assert_eq!(rebuilt(&mut editor), ["W0", "W5"]);
}

/// Each step either keeps to what is known of its volume, or is refused and changes nothing.
#[test]
fn random_operations_give_closed_meshes_of_the_right_volume() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    let (mut random, mut seen) = (fastrand::Rng::with_seed(9), BTreeMap::<String, u32>::new());
    for _ in 0..40 {
        editor.create("/Group", json!({}));
        let form = ["box", "wedge", "cylinder"][random.usize(..3)];
        let to = [(); 3].map(|()| random.u8(2..6));
        let made =
            json!({"name": "B", "parent": "/Group", "form": form, "count": 7, "from": [0, 0, 0], "to": to});
        editor.call("brush.create", made);
        for _ in 0..5 {
            let (info, before) =
                (editor.call("brush.info", json!({"object": "/Group/B"})), volume(&mut editor, "/Group"));
            assert_about(before, info["volume"].as_f64().unwrap(), 2e-3);
            let face = random.choice(info["faces"].as_array().unwrap()).unwrap();
            let vertex = random.choice(info["vertices"].as_array().unwrap()).unwrap();
            let (direction, distance) =
                ([(); 3].map(|()| random.i8(-4..5) as f32 / 2.0), random.i8(-12..8) as f32 / 4.0);
            let inside = vector(&face["middle"]) - vector(&face["normal"]) * 0.2;
            let (objects, inward) = (["/Group/B"], (inside - vector(vertex)) * 0.9);
            let offset = if random.bool() { inward } else { direction.into() };
            let (method, parameters) = match random.u8(..7) {
                0 => ("push", json!({"object": objects[0], "face": face["name"], "distance": distance})),
                1 => ("move_vertices", json!({"objects": objects, "vertices": [vertex], "offset": offset})),
                2 => {
                    ("clip", json!({"objects": objects, "point": inside, "normal": direction, "split": true}))
                }
                3 => ("mirror", json!({"objects": objects, "axis": random.choice(["x", "y", "z"])})),
                4 => ("extrude", json!({"object": objects[0], "face": face["name"], "distance": distance})),
                5 => ("hollow", json!({"objects": objects, "thickness": 0.1 + distance.abs() / 2.0})),
                _ => (
                    "create",
                    json!({"role": "cutter", "from": inside, "to": inside + Vec3::from(direction) * 2.0}),
                ),
            };
            let is_done = editor.request(&format!("brush.{method}"), parameters.clone()).is_ok();
            *seen.entry(format!("{method} {is_done}")).or_default() += 1;
            let after = volume(&mut editor, "/Group");
            let is_right = match method {
                _ if !is_done => after == before,
                "clip" | "mirror" => (after - before).abs() < 2e-3,
                "push" => (after - before) * f64::from(distance) >= -1e-4,
                "extrude" => after > before,
                "hollow" => after < before,
                "create" => (after + volume_in_box(&mut editor, &parameters) - before).abs() < 3e-3,
                _ => after > 0.0,
            };
            assert!(is_right, "{method} {parameters}: {before} became {after}");
            if is_done && !matches!(method, "push" | "move_vertices" | "mirror") {
                editor.ask("history.undo");
            }
        }
        editor.call("object.delete", json!({"objects": ["/Group"]}));
    }
    for method in ["push", "move_vertices", "extrude", "hollow"] {
        assert!(seen.contains_key(&format!("{method} false")), "{seen:?}");
    }
    assert_eq!(seen.keys().filter(|it| it.ends_with("true")).count(), 7, "{seen:?}");
}

/// How much of /Group/B is in a box, worked out from planes alone and so without the boolean library.
fn volume_in_box(editor: &mut Workspace, corners: &Value) -> f64 {
    use diorama_shapes::brush::{Plane, Polyhedron};
    let [from, to] = ["from", "to"].map(|name| vector(&corners[name]).as_dvec3());
    let info = editor.call("brush.info", json!({"object": "/Group/B"}));
    let faces = info["faces"].as_array().unwrap().iter();
    let own = faces.map(|it| (vector(&it["middle"]).as_dvec3(), vector(&it["normal"]).as_dvec3()));
    let sides = glam::DVec3::AXES.into_iter().flat_map(|axis| [(from.max(to), axis), (from.min(to), -axis)]);
    let planes: Vec<_> =
        own.chain(sides).filter_map(|(point, normal)| Plane::through(point, normal)).collect();
    Polyhedron::new(&planes).map_or(0.0, |solid| solid.volume())
}

#[test]
fn extruding_and_hollowing_give_exact_volumes_and_a_dent_is_refused() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.block("Room", [0.0; 3], [4.0, 3.0, 4.0]);
    let porch = editor.call("brush.extrude", json!({"object": "/Room", "face": "east", "distance": 2}));
    assert_about(volume(&mut editor, porch["id"].as_str().unwrap()), 24.0, 1e-4);
    let dent = json!({"objects": ["/Room"], "vertices": [[4, 3, 4]], "offset": [-3, -2, -3]});
    editor.refuses("brush.move_vertices", dent, &["Room", "convex"]);
    editor.refuses("brush.push", json!({"object": "/Room", "face": "tpo", "distance": 1}), &["tpo", "top"]);
    editor.call("brush.hollow", json!({"objects": ["/Room"], "thickness": 0.5}));
    assert_about(volume(&mut editor, "/Room"), 48.0 - 18.0, 1e-4);
}

fn texture_coordinates(editor: &mut Workspace, path: &str) -> Vec<Vec2> {
    let look = shape(editor, path).look(Default::default(), editor.assets()).unwrap();
    look.model.parts.iter().flat_map(|part| part.mesh.uvs.clone()).collect()
}

#[test]
fn texture_lock_keeps_a_face_at_45_degrees_as_it_was_and_without_it_textures_stay_with_the_world() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor
        .call("brush.create", json!({"name": "W", "form": "wedge", "from": [0.3, 0, 0], "to": [2.3, 2, 2]}));
    for is_locked in [true, false] {
        let at_first = texture_coordinates(&mut editor, "/W");
        editor.call("brush.lock", json!({"objects": ["/W"], "off": !is_locked}));
        let is_unchanged = |editor: &mut Workspace| {
            let now = texture_coordinates(editor, "/W");
            now.iter()
                .zip(&at_first)
                .all(|(now, first)| (*now - *first - (*now - *first).round()).length() < 1e-4)
        };
        assert!(is_unchanged(&mut editor));
        editor.shift("/W", [0.37, 1.11, -5.6]);
        assert_eq!(is_unchanged(&mut editor), is_locked);
    }
    editor.call("brush.align", json!({"objects": ["/W"], "fit": [1, 1]}));
    let fitted = texture_coordinates(&mut editor, "/W");
    assert!(fitted.iter().all(|uv| uv.abs_diff_eq(uv.round(), 1e-4)), "{fitted:?}");
}

#[test]
fn converted_brushes_keep_their_holes_and_collide_and_a_scene_exports_them() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.block("Slab", [0.0; 3], [4.0, 1.0, 4.0]);
    editor.cutter("Well", [1.0, -1.0, 1.0], [2.0, 2.0, 2.0]);
    let (triangles, stats) = (drawn(&mut editor, "/Slab", Detail::Full).len(), editor.ask("scene.stats"));
    assert_eq!(stats["triangles"], triangles);
    editor.call("brush.convert", json!({"objects": ["/Slab", "/Well"], "path": "assets/slab.glb"}));
    assert_eq!(editor.names(), ["slab"]);
    assert_near(editor.world_position("/slab"), [0.0; 3]);
    assert_eq!(editor.ask("scene.stats")["triangles"], triangles);
    let physics = physics(&mut editor);
    assert_eq!([1.5, 3.0].map(|x| solid_height(&physics, x, 1.5).map(f32::round)), [None, Some(1.0)]);
    editor.ask("history.undo");
    assert_eq!(editor.names(), ["Slab", "Well"]);

    editor.call("asset.export", json!({"out": project.root.join("assets/all.glb")}));
    editor.place("assets/all.glb", "All");
    assert_eq!(editor.ask("scene.stats")["triangles"], 2 * triangles);
}
