use std::time::Duration;

use diorama_game::{Game, Recording, Setup};
use diorama_scene::{Edit, Scene};
use glam::Vec3;
use serde_json::json;

use crate::run::*;

const SCATTER: &str = "function S:start() timer.every(self, 0.25, 'throw') self.thrown = {} end
    function S:throw() local ball = game.find('ball'):clone() self.thrown[ball] = true
        for each in self.thrown do physics.push(each, vector.create(math.random(), 1, math.random())) end end";

fn yard(view: &str) -> Run {
    let eyes = if view == "first_person" { json!(null) } else { json!({}) };
    let mut objects = json!({
        "floor": floor(),
        "wall": { "Transform": { "position": [0, 1, 3], "scale": [20, 9, 1] }, "Collider": {} },
        "me": { "CharacterController": {}, "Player": { "view": view }, "Scripts": script("a", json!({})) },
        "eyes": { "parent": "me", "Transform": { "position": [0, 1.6, 0] }, "Camera": {} },
        "ball": { "Transform": { "position": [0.2, 3, -3] }, "Collider": { "shape": "sphere" }, "RigidBody": {} },
    });
    diorama_scene::json::apply_patch(&mut objects["eyes"], &json!({ "FollowCamera": eyes }));
    Run::new(objects, &[("a.luau", SCATTER)])
}

/// A walk with a jump, turns and edits, at an uneven frame rate.
fn walked() -> Run {
    let mut run = yard("first_person");
    run.game.input_mut().set("w", 1.0);
    for frame in 0..150 {
        run.game.input_mut().move_mouse([frame as f32 % 7.0 - 2.5, 1.0]);
        match frame {
            20 => run.game.input_mut().tap("space"),
            40 => run.patch("ball", json!({ "RigidBody": { "gravity_scale": 0.3 } })),
            60 => {
                let scene = run.game.scene_mut();
                scene
                    .apply(&Edit::Insert { objects: json!({ "shelf": { "Collider": {} } }).to_string() })
                    .unwrap();
                let parent = Some("shelf".parse().unwrap());
                scene
                    .apply(&Edit::Move { object: "wall".parse().unwrap(), parent, order: Default::default() })
                    .unwrap();
                let undo = scene.apply(&Edit::Remove { objects: vec!["ball".parse().unwrap()] }).unwrap();
                scene.apply(&undo).unwrap();
            }
            _ => {}
        }
        run.game.advance(Duration::from_millis(3 + frame % 5 * 6));
        run.game.present(|_| ());
    }
    assert_eq!(run.steps(0), [""; 0]);
    run
}

pub fn reopened(run: &Run, scene: Scene) -> (Recording, Game) {
    let recording = Recording::parse(&run.game.record().unwrap().to_text()).unwrap();
    let game = recording.open(scene, run.game.assets().clone(), Setup::default()).unwrap();
    (recording, game)
}

#[test]
fn a_recording_ends_in_the_same_state_at_any_frame_rate() {
    let run = walked();
    assert!(run.position("me").z < -3.0 && run.game.scene().len() > 10);
    let (recording, mut game) = reopened(&run, run.authored.snapshot());
    assert_eq!(recording.check(&mut game).map(|it| it.to_string()), None);
    for rate in [30, 60, 144] {
        let (_, mut game) = reopened(&run, run.authored.snapshot());
        while game.steps() + 2 < recording.steps {
            game.advance(Duration::from_secs(1) / rate);
            game.present(|_| ());
        }
        (game.steps()..recording.steps).for_each(|_| game.step());
        assert!(game.dump() == run.game.dump(), "at {rate} frames a second");
    }
}

#[test]
fn a_changed_level_is_reported_at_its_first_step_object_and_field() {
    let mut run = yard("first_person");
    run.steps(10);
    run.game.input_mut().set("w", 1.0);
    run.steps(10);
    let mut changed = run.authored.snapshot();
    let me = changed.find("me".parse().unwrap()).unwrap();
    changed
        .apply(&changed.patch_edit(me, json!({ "Player": { "speed": 6 } }).as_object().unwrap()).unwrap())
        .unwrap();
    let (recording, mut game) = reopened(&run, changed);
    let difference = recording.check(&mut game).unwrap().to_string();
    assert!(difference.starts_with("at step 11, Transform.position of /me (me) became [0, "), "{difference}");
}

#[test]
fn seeking_goes_both_ways_and_playing_on_replaces_what_followed() {
    let mut run = walked();
    let (last, end) = (run.game.steps(), run.game.dump());
    run.game.seek(30);
    assert!(run.game.dump() != end && run.game.timeline() == (0..=last));
    run.game.seek(last);
    assert!(run.game.dump() == end);
    run.game.seek(30);
    run.steps(5);
    assert_eq!(run.game.timeline(), 0..=35);
    assert_eq!(run.game.record().unwrap().steps, 35);
}

#[test]
fn a_recording_that_began_at_a_reload_replays_from_there() {
    let mut run = walked();
    run.write("a.luau", &SCATTER.replace(", 1, ", ", 2, "));
    assert!(run.game.reload_scripts());
    assert_eq!(run.steps(40), [""; 0]);
    let (recording, mut game) = reopened(&run, run.authored.snapshot());
    assert_eq!(game.steps() + 40, recording.steps);
    assert_eq!(recording.check(&mut game).map(|it| it.to_string()), None);
    assert!(game.dump() == run.game.dump());
}

#[test]
fn a_damaged_recording_is_refused_with_the_cause() {
    let file =
        |rest: &str| Recording::parse(&format!(r#"{{"format": "diorama-replay", {rest}}}"#)).unwrap_err();
    assert_eq!(Recording::parse("{}").unwrap_err(), "it is not a Diorama recording");
    assert_eq!(file(r#""version": 2, "steps": "new""#), "this Diorama reads only recordings of version 1");
    assert_eq!(
        file(r#""version": 1, "changes": {"3": "0:ff"}"#),
        "the changes of step 3 are damaged at \"0:ff\""
    );
}

#[test]
fn a_frame_shows_poses_between_steps_and_the_latest_look_and_changes_nothing() {
    let mut run = yard("first_person");
    run.steps(5);
    let before = run.position("ball").y;
    run.game.set_time_scale(0.5);
    run.game.advance(Duration::from_millis(50));
    run.game.input_mut().turn([90.0, 0.0]);
    let (state, after) = (run.game.dump(), run.position("ball").y);
    let world = |scene: &Scene, id: &str| scene.world(scene.find(id.parse().unwrap()).unwrap());
    let (ball, eyes) = run.game.present(|scene| (world(scene, "ball"), world(scene, "eyes")));
    assert!((ball.translation.y - (before + after) / 2.0).abs() < 1e-5 && after < before);
    assert!(eyes.transform_vector3(Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-5));
    assert!(run.game.steps() == 6 && run.game.dump() == state);
}

#[test]
fn a_third_person_player_faces_its_way_and_its_camera_stays_out_of_walls() {
    let mut run = yard("third_person");
    run.game.input_mut().set("d", 1.0);
    run.steps(60);
    let scene = run.game.scene();
    let facing = scene.world(scene.find("me".parse().unwrap()).unwrap()).transform_vector3(Vec3::NEG_Z);
    assert!(facing.abs_diff_eq(Vec3::X, 1e-3), "{facing}");
    assert!(run.position("eyes").abs_diff_eq(Vec3::new(4.0, 1.5, 2.3), 0.03), "{}", run.position("eyes"));
}

#[test]
fn a_dragged_body_is_held_still_until_it_is_let_go() {
    let mut run = Run::new(json!({ "it": { "Collider": {}, "RigidBody": {} } }), &[]);
    run.steps(20);
    run.game.set_dragging(true);
    run.patch("it", json!({ "Transform": { "position": [1, 5, 0] } }));
    run.steps(30);
    assert_eq!(run.position("it"), Vec3::new(1.0, 5.0, 0.0));
    run.game.set_dragging(false);
    run.steps(30);
    assert!((run.position("it").y - (5.0 - 9.81 / 8.0)).abs() < 0.05, "{}", run.position("it"));
    assert_eq!(run.game.record().unwrap().steps, 80);
}
