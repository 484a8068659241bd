use std::time::Duration;

use serde_json::json;

use crate::{replay::reopened, run::*};

const FOLLOW_SIZE: &str = "function S:resize(size) self.object.scale = size + vector.create(0, 0, 1) print(self.object.name, size.x) end";

/// A sliding object, under a menu.
fn under_a_menu(is_blocking: bool) -> Run {
    let below = format!(
        "{FOLLOW_SIZE} function S:start() scenes.push('menu.scene.json', {{ blocking = {is_blocking} }}) end
        function S:update() self.object:translate(vector.create(1, 0, 0)) end"
    );
    let menu = scene_text(json!({ "menu": { "Scripts": script("b", json!({})) } }));
    let files = [("a.luau", &*below), ("b.luau", FOLLOW_SIZE), ("menu.scene.json", &menu)];
    let mut run = Run::new(json!({ "it": { "Scripts": script("a", json!({})) } }), &files);
    run.steps(2);
    run
}

#[test]
fn a_resize_reaches_every_scene_once_and_is_recorded() {
    let mut run = under_a_menu(true);
    run.game.input_mut().resize([800, 600]);
    assert_eq!(run.steps(3), ["menu 800", "it 800"]);

    let (recording, mut game) = reopened(&run, run.authored.snapshot());
    assert!(recording.check(&mut game).is_none());
    let changed = diorama_game::Recording::parse(&recording.to_text().replacen("600", "601", 1)).unwrap();
    let mut game = changed.open(run.authored.snapshot(), game.assets().clone(), Default::default()).unwrap();
    assert!(changed.check(&mut game).is_some());
}

#[test]
fn scenes_are_presented_from_the_bottom_up_and_those_that_run_glide() {
    for (is_blocking, x) in [(true, 1.0), (false, 2.5)] {
        let (mut run, mut seen) = (under_a_menu(is_blocking), Vec::new());
        run.game.advance(Duration::from_millis(25));
        run.game.present_stack(|depth, scene| {
            let only = scene.walk().next().unwrap();
            seen.push((depth, scene.name(only).to_owned(), scene.transform(only).position.x));
        });
        assert_eq!(seen, [(0, "it".into(), x), (1, "menu".into(), 0.0)]);
    }
}

#[test]
fn a_recording_sees_the_scene_under_an_overlay() {
    let run = under_a_menu(false);
    let (recording, mut game) = reopened(&run, run.authored.snapshot());
    assert!(recording.check(&mut game).is_none());

    let other = under_a_menu(false);
    other.write(
        "a.luau",
        "function S:start() scenes.push('menu.scene.json', { blocking = false }) end
        function S:update() self.by = (self.by or 0) + 1 self.object:translate(vector.create(self.by, 0, 0)) end",
    );
    other.game.assets().forget("a.luau");
    let mut game =
        recording.open(run.authored.snapshot(), other.game.assets().clone(), Default::default()).unwrap();
    let difference = recording.check(&mut game).unwrap();
    assert_eq!((difference.step, &*difference.name, &*difference.field), (2, "/it", "Transform.position"));
}

#[test]
fn a_scene_whose_prefab_is_missing_still_loads() {
    let two = scene_text(json!({ "rock": { "prefab": "rock.prefab.json" }, "tree": {} }));
    let files =
        [("a.luau", "function S:start() scenes.replace('two.scene.json') end"), ("two.scene.json", &two)];
    let mut run = Run::new(json!({ "it": { "Scripts": script("a", json!({})) } }), &files);
    run.steps(2);
    assert_eq!((run.game.scene_path(), run.game.scene().len()), ("two.scene.json", 2));
}
