mod flat;
mod hud;
mod lifetimes;
mod links;
mod replay;
mod run;
mod scripts;
mod stack;
mod turns;

use std::{sync::Arc, time::Duration};

use diorama_assets::Assets;
use diorama_game::{Game, MAX_CATCH_UP_STEPS};
use diorama_scene::{Edit, Scene, text};
use glam::Vec3;
use serde_json::json;

fn play(scene: Scene) -> Game {
    Game::new(scene, Arc::new(Assets::new("no-such-folder")))
}

/// Bodies that tumble over each other, inserted against the order of their ids and around deleted ones.
fn edited_pile() -> Scene {
    let mut scene = Scene::new(diorama_components::registry());
    let fixed = json!({
        "floor": { "Transform": { "scale": [50, 1, 50] }, "Model": { "source": "builtin:plane" }, "Collider": { "shape": "mesh" } },
        "group": { "Transform": { "rotation": [0, 180, 0], "scale": [-1, 1, 1] } },
    });
    scene.apply(&Edit::Insert { objects: fixed.to_string() }).unwrap();
    for index in (1..=30).rev() {
        let shape = ["box", "sphere", "capsule", "convex"][index % 4];
        let objects = json!({ format!("pile-{index}"): {
            "parent": (index % 2 == 0).then_some("group"),
            "Transform": { "position": [0.1 * (index % 3) as f32, 1.2 * index as f32, 0], "rotation": [index * 7, 0, 90] },
            "Model": { "source": "builtin:cone" },
            "Collider": { "shape": shape },
            "RigidBody": {},
        } });
        let undo = scene.apply(&Edit::Insert { objects: objects.to_string() }).unwrap();
        if index % 7 == 0 {
            scene.apply(&undo).unwrap();
        }
    }
    scene
}

fn outcome(scene: Scene) -> serde_json::Value {
    let mut game = play(scene);
    (0..240).for_each(|_| game.step());
    game.dump()
}

#[test]
fn a_run_depends_on_what_the_scene_holds_and_not_on_its_past() {
    let edited = edited_pile();
    let saved = || text::read_scene(edited.registry(), &text::write_flattened(&edited)).unwrap();
    let expected = outcome(edited.snapshot());
    assert_eq!(outcome(saved()), expected);

    let mut nudged = saved();
    let lowest = nudged.find("pile-1".parse().unwrap()).unwrap();
    let mut transform = *nudged.transform(lowest);
    transform.position += Vec3::X * 0.001;
    nudged.set_transform(lowest, transform).unwrap();
    let actual = outcome(nudged);
    let objects = |dump: &serde_json::Value| dump["objects"].as_array().unwrap().clone();
    assert!(objects(&actual).iter().zip(objects(&expected)).filter(|(a, b)| *a != b).count() > 5);
}

#[test]
fn the_frame_rate_does_not_change_the_run() {
    let dumps = [30, 60, 144].map(|rate| {
        let mut game = play(edited_pile());
        (0..2 * rate).for_each(|_| game.advance(Duration::from_secs(1) / rate + Duration::from_nanos(1)));
        assert_eq!(game.steps(), 120);
        game.dump()
    });
    assert!(dumps[0] == dumps[1] && dumps[1] == dumps[2]);
}

#[test]
fn a_long_pause_is_not_caught_up() {
    let mut game = play(edited_pile());
    game.advance(Duration::MAX);
    game.advance(Duration::ZERO);
    assert_eq!(game.steps(), u64::from(MAX_CATCH_UP_STEPS));
}
