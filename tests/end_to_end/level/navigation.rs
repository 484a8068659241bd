use super::*;
use crate::support::{Batch, Run, Sandbox, assert_mentions};

/// Two halves of a floor, with a wall between them that has a door near its end.
fn two_rooms(project: &Sandbox) -> Batch {
    let mut batch = project.batch();
    batch.block("Floor", [-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]);
    batch.block("Wall", [-0.25, 0.0, -10.0], [0.25, 3.0, 10.0]);
    batch.cutter("Door", [-1.0, 0.0, 5.0], [1.0, 2.5, 7.0]);
    batch.ask("navigation.bake");
    batch
}

fn way(batch: &mut Batch, to: [f32; 3]) -> Value {
    batch.call("navigation.path", json!({"from": [-5, 0, 0], "to": to}))
}

#[test]
fn a_path_goes_through_the_door_until_it_is_too_narrow_and_an_edit_makes_the_mesh_stale() {
    let project = Sandbox::empty();
    project.batch().refuses("navigation.status", json!({}), &["bake"]);
    let mut batch = two_rooms(&project);
    assert_about(way(&mut batch, [5.0, 0.0, 0.0])["length"].as_f64().unwrap(), 15.0, 0.7);
    assert_eq!(way(&mut batch, [-5.0, 0.0, -8.0])["points"].as_array().unwrap().len(), 2);

    batch.create("/Ball", json!({"Collider": {}, "RigidBody": {}}));
    assert_eq!(batch.ask("navigation.status")["stale"], false);
    batch.call("brush.push", json!({"object": "/Door", "face": "south", "distance": -1.5}));
    assert_eq!(batch.ask("navigation.status")["stale"], true);
    batch.ask("scene.save");
    assert_mentions(&project.diorama("check").stdout, &["navigation"]);
    assert_eq!(batch.ask("navigation.bake")["stale"], false);
    assert_eq!(way(&mut batch, [5.0, 0.0, 0.0])["found"], false);
    batch.ask("history.undo");
    assert_eq!(way(&mut batch, [5.0, 0.0, 0.0])["found"], true);
}

#[test]
fn the_agents_step_and_slope_decide_what_can_be_climbed() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.block("Floor", [-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]);
    batch.block("Kerb", [0.0, 0.0, 4.0], [6.0, 0.7, 9.0]);
    batch.block("Stage", [4.0, 0.0, -9.0], [9.0, 2.0, -4.0]);
    batch.call(
        "brush.create",
        json!({"form": "wedge", "heading": "east", "from": [0, 0, -9], "to": [4, 2, -4]}),
    );
    let reached = |batch: &mut Batch| {
        batch.ask("navigation.bake");
        [[3.0, 0.7, 7.0], [7.0, 2.0, -7.0]].map(|to| way(batch, to)["found"] == true)
    };
    assert_eq!(reached(&mut batch), [false, true]);
    batch.set("/Navigation", "NavMesh.step_height", json!(0.8));
    batch.set("/Navigation", "NavMesh.max_slope_degrees", json!(15));
    assert_eq!(reached(&mut batch), [true, false]);
}

#[test]
fn agents_pass_each_other_in_a_door_and_the_exported_game_walks_them_the_same() {
    let project = Sandbox::empty();
    let mut batch = two_rooms(&project);
    let starts = [[-5.0, 0.0, 6.0], [5.0, 0.0, 6.0], [-6.0, 0.0, 0.0], [6.0, 0.0, 0.0]];
    for (index, [x, y, z]) in starts.into_iter().enumerate() {
        let agent = json!({"Transform": {"position": [x, y, z]}, "NavAgent": {"destination": [-x, y, z]}});
        batch.create(&format!("/A{index}"), agent);
    }
    batch.ask("scene.save");
    batch.ask("play.start");
    let places = |batch: &mut Batch| [0, 1, 2, 3].map(|index| batch.world_position(&format!("/A{index}")));
    for _ in 0..150 {
        batch.step(4);
        let places = places(&mut batch);
        for (index, place) in places.iter().enumerate() {
            assert!(places[..index].iter().all(|other| other.distance(*place) > 0.6), "{places:?}");
            assert!(place.x.abs() > 0.25 || (5.0..7.0).contains(&place.z), "{place} is in the wall");
        }
    }
    for (place, [x, y, z]) in places(&mut batch).into_iter().zip(starts) {
        assert!(place.distance(Vec3::new(-x, y, z)) < 0.35, "{place}");
    }
    let walked = batch.everything();
    drop(batch);

    let game = project.json("game export ../out")["executable"].take();
    Run::of(project.command(game.as_str().unwrap()).args([
        "--headless",
        "--steps",
        "600",
        "--dump",
        "../dump.json",
    ]))
    .succeeds();
    assert!(
        serde_json::from_str::<Value>(&project.read("../dump.json")).unwrap()["objects"] == json!(walked)
    );
}

#[test]
fn a_script_asks_the_way() {
    let project = Sandbox::empty();
    project.write(
        "ask.luau",
        "local S = {}
         function S:start()
             local from = vector.create(-5, 0, 0)
             local way, none = navigation.path(from, vector.create(5, 0, 0)), navigation.path(from, vector.create(50, 0, 0))
             self.object.tag = `{#way > 2} {none}`
         end
         return S",
    );
    let mut batch = two_rooms(&project);
    batch.call("script.attach", json!({"object": "/Floor", "path": "ask.luau"}));
    batch.ask("play.start");
    batch.step(1);
    assert_eq!(batch.listed("name", json!({"tag": "true nil"})), ["Floor"]);
}
