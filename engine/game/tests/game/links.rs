use serde_json::{Value, json};

use crate::run::*;

const HEAR: &str =
    "function S:hear(value) print('heard', value) end function S:signal(name) print('signal', name) end";

fn linked(links: Value) -> Run {
    let spark = scene_text(json!({ "spark": {} }));
    let next = scene_text(
        json!({ "next": { "Links": { "list": { "a": { "on": "input", "named": "jump", "action": "pop_scene" } } } } }),
    );
    let objects = json!({
        "it": { "Links": { "list": links } },
        "lamp": { "Light": {}, "Scripts": script("a", json!({})) },
    });
    Run::new(objects, &[("a.luau", HEAR), ("spark.prefab.json", &spark), ("next.scene.json", &next)])
}

fn state(run: &Run) -> String {
    let scene = run.game.scene();
    let describe = |object| {
        let range = scene.get::<diorama_components::Light>(object).map(|light| light.range == 3.0);
        format!(
            "{}{}{}",
            scene.name(object),
            if scene.is_active(object) { "" } else { " off" },
            if range == Some(true) { " 3" } else { "" }
        )
    };
    let mut all: Vec<String> = scene.walk().map(describe).collect();
    all.sort();
    all.join(", ")
}

#[test]
fn each_action_does_its_work_after_its_delay() {
    let cases = [
        (json!({ "action": "set_field", "name": "Light.range", "value": 3 }), "it, lamp 3", ""),
        (json!({ "action": "deactivate" }), "it, lamp off", ""),
        (json!({ "action": "destroy" }), "it", ""),
        (json!({ "action": "spawn", "file": "spark.prefab.json" }), "it, lamp, spark", ""),
        (json!({ "action": "change_scene", "file": "next.scene.json" }), "next", ""),
        (json!({ "action": "call_script", "name": "hear", "value": 7 }), "it, lamp", "heard 7"),
        (json!({ "action": "signal", "name": "open" }), "it, lamp", "signal open"),
        (json!({ "action": "spawn" }), "it, lamp", "The link a of /it failed: it has no file"),
    ];
    for (mut link, expected, printed) in cases {
        (link["on"], link["target"], link["delay"]) = (json!("start"), json!("lamp"), json!(0.1));
        let mut run = linked(json!({ "a": link }));
        assert_eq!((run.steps(5).len(), &*state(&run)), (0, "it, lamp"), "{link}");
        assert_eq!((&*run.steps(5).join("\n"), &*state(&run)), (printed, expected), "{link}");
    }
}

#[test]
fn timers_repeat_unless_once_and_signals_chain() {
    let mut run = linked(json!({
        "a": { "on": "timer", "every": 0.5, "action": "signal", "name": "tick" },
        "b": { "on": "signal", "named": "tick", "action": "call_script", "target": "lamp", "name": "hear", "value": "each" },
        "c": { "on": "signal", "named": "tick", "once": true, "action": "call_script", "target": "lamp", "name": "hear", "value": "once" },
        "d": { "on": "signal", "named": "tock", "action": "quit" },
    }));
    assert_eq!(run.steps(100), ["heard each", "heard once", "heard each", "heard each"]);
    assert!(!run.game.has_quit());
}

#[test]
fn one_press_opens_a_menu_and_the_next_closes_it() {
    let mut run = linked(
        json!({ "a": { "on": "input", "named": "jump", "action": "push_scene", "file": "next.scene.json" } }),
    );
    for expected in ["next", "it, lamp", "next"] {
        run.game.input_mut().set("space", 1.0);
        run.steps(5);
        run.game.input_mut().set("space", 0.0);
        run.steps(5);
        assert_eq!(state(&run), expected);
    }
}
