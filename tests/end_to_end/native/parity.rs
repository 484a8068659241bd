//! The behaviour in `tests/scripts`, in each language, in the editor and in an export.

use serde_json::{Value, json};

use crate::support::{Client, Run, Sandbox, files_under};

const STEPS: u32 = 90;
const FOLDER: &str = "guiones é";

fn project(extension: &str) -> Sandbox {
    let project = Sandbox::new("mi juego ñ", "starter");
    project.copy_in("tests/scripts", FOLDER);
    for other in ["rs", "cpp", "java"].into_iter().filter(|other| *other != extension) {
        std::fs::remove_file(project.root.join(format!("{FOLDER}/behaviour.{other}"))).unwrap();
    }
    project.write("data/name.txt", "Señal");
    let mut batch = project.batch();
    let coin = batch.cube("/Coin", [0.0; 3]);
    batch.call("prefab.create", json!({"object": coin, "path": "coin.prefab.json"}));
    batch.call("object.delete", json!({"objects": [coin]}));
    batch.create("/Doomed", json!({}));
    let (target, lamp) = (batch.create("/Target", json!({})), batch.create("/Lamp", json!({"Light": {}})));
    let fields = json!({
        "speed": 4, "stops": [[5, 0, 5], [6, 0, 5]], "look": {"label": "caja ü"}, "mood": "wild",
        "target": {"$object": target}, "lamp": {"$object": lamp}, "coin": {"$asset": "coin.prefab.json"},
    });
    let values =
        json!({"attached": {"own": {"source": format!("{FOLDER}/behaviour.luau"), "fields": fields}}});
    batch.call("component.add", json!({"object": "/Crate", "component": "Scripts", "values": values}));
    batch.finish().succeeds();
    project
}

/// Without what names the language, or differs between runs.
fn comparable(mut objects: Vec<Value>) -> Vec<Value> {
    for object in &mut objects {
        object["components"].as_object_mut().unwrap().remove("Scripts");
        object.as_object_mut().unwrap().remove("id");
    }
    objects
}

fn in_the_editor(project: &Sandbox) -> Vec<Value> {
    let mut batch = project.trusted_batch();
    batch.ask("play.start");
    batch.call("play.step", json!({"steps": STEPS}));
    let log = batch.ask("diagnostics.list");
    assert!(log["events"].as_array().unwrap().iter().all(|event| event["level"] == "info"), "{log:#}");
    assert_eq!(
        batch.names(),
        ["Sun", "Camera", "Floor", "caja ü wild", "Target", "Lamp", "Coin", "Coin", "Señal"]
    );
    assert_eq!(
        [batch.get("/Floor")["tag"].take(), batch.get("/Target")["tag"].take()],
        ["hit", "hello greeted"]
    );
    assert_eq!([batch.field("/Lamp", "Light.intensity"), batch.field("/Señal", "Light.range")], [90.0, 7.0]);
    assert_eq!(
        (batch.world_position("/Target").x, batch.field("/Target", "Transform.scale")[0].as_f64()),
        (90.0, Some(1.5))
    );
    comparable(batch.everything())
}

/// Gives the files of the export.
fn is_as_luau(extension: &str) -> Vec<String> {
    let project = project(extension);
    let expected = in_the_editor(&project);
    project.replace_in(crate::support::MAIN, "behaviour.luau", &format!("behaviour.{extension}"));
    assert_eq!(in_the_editor(&project), expected);

    let (out, dump) = (project.outside("la salida á"), project.outside("dump.json"));
    let exported = project.trusted_batch().call("game.export", json!({"out": out}));
    std::fs::remove_dir_all(&project.root).unwrap();
    let mut game = project.command(exported["executable"].as_str().unwrap());
    game.env_clear().env("PATH", "").args(["--headless", "--steps", &STEPS.to_string(), "--dump"]).arg(&dump);
    assert_eq!(Run::of(&mut game).succeeds().stderr, "");
    let mut dumped: Value = serde_json::from_slice(&std::fs::read(dump).unwrap()).unwrap();
    assert_eq!(comparable(serde_json::from_value(dumped["objects"].take()).unwrap()), expected);

    let pack = diorama_game::pack::Packed::open(&out.join("data/game.pack")).unwrap();
    let sources: Vec<&str> =
        pack.assets().filter(|path| path.starts_with(FOLDER) && !path.ends_with(".luau")).collect();
    assert!(sources.is_empty(), "the game holds {sources:?}");
    files_under(&out.join("data"))
}

#[test]
fn luau_plays_the_same_in_an_export_which_needs_no_native_code() {
    assert!(!is_as_luau("luau").iter().any(|file| file.starts_with("native/")));
}

#[test]
fn rust_does_what_luau_does_in_the_editor_and_in_an_export() {
    assert!(!is_as_luau("rs").iter().any(|file| file.starts_with("native/java/")));
}

#[test]
fn cpp_does_what_luau_does_in_the_editor_and_in_an_export() {
    assert!(!is_as_luau("cpp").iter().any(|file| file.starts_with("native/java/")));
}

#[test]
fn java_does_what_luau_does_in_the_editor_and_in_an_export_with_its_own_runtime() {
    let files = is_as_luau("java");
    assert!(
        files.contains(&"native/java/lib/modules".into()) && !files.iter().any(|file| file.contains("awt"))
    );
}

#[test]
fn luau_reads_sets_and_calls_a_native_script() {
    let project = super::with_template("spin.cpp");
    project.replace_in(
        "spin.cpp",
        "    // Runs 60",
        r#"
    Value event(std::string_view name, const Value& given) override {
        return name == "times" ? Value(speed * given.at(0).to<float>()) : Value();
    }
    // Runs 60"#,
    );
    let caller = r#"return { start = function(self)
        local spin = self.object:script("spin")
        spin.speed += 10
        self.object.tag = `{spin:times(3)}`
    end }"#;
    project.write("caller.luau", caller);
    let mut batch = project.trusted_batch();
    batch.call("script.attach", json!({"object": "/Top", "path": "caller.luau"}));
    batch.ask("play.start");
    assert_eq!((super::turn(&mut batch), batch.get("/Top")["tag"].take()), (20.0, json!("120")));
}

#[test]
fn native_scripts_hear_widgets_and_run_turns() {
    let rust = r#"use diorama::*;
        #[derive(Script)]
        struct Rules;
        impl Callbacks for Rules {
            fn update(&mut self, _: Object, _: f32) {
                if hud::clicked(game::find("Go").unwrap()) { turns::start_round(); }
            }
            fn event(&mut self, this: Object, name: &str, given: &[Value]) -> Value {
                match name {
                    "game_starts" => { turns::join(this, "one", None); turns::react(this, "attack", "was_hit", None) }
                    "turn_in_process" => _ = turns::act("attack", table! { "source" => given[0]["entity"], "amount" => 2 }),
                    "was_hit" => this.set_tag(&format!("hit by {}", given[0]["amount"].to::<u32>())),
                    _ => {}
                }
                Value::Nil
            }
        }"#;
    let java = r#"import diorama.*;
        class Rules extends Script {
            public void update(float seconds) { if (Hud.clicked(Game.find("Go"))) Turns.startRound(); }
            void gameStarts() { Turns.join(object, "one"); Turns.react(object, "attack", "was_hit"); }
            void turnInProcess(Value status) { Turns.act("attack", java.util.Map.of("source", status.get("entity"), "amount", 2)); }
            void wasHit(Value action) { object.setTag("hit by " + action.get("amount").to(int.class)); }
        }"#;
    for (path, source) in [("rules.rs", rust), ("rules.java", java)] {
        let project = Sandbox::empty();
        project.write(path, source);
        let mut batch = project.trusted_batch();
        batch.create("/Go", json!({"Widget": {}, "Button": {}}));
        batch.create("/Table", json!({"Turns": {"waits_for_round": true}}));
        batch.call("script.attach", json!({"object": "/Table", "path": path}));
        batch.ask("play.start");
        batch.call("play.step", json!({"steps": 5}));
        assert_ne!(batch.get("/Table")["tag"], "hit by 2");
        batch.call("play.input", json!({"click": "/Go"}));
        batch.call("play.step", json!({"steps": 5}));
        assert_eq!(batch.get("/Table")["tag"], "hit by 2", "{}", batch.ask("diagnostics.list"));
    }
}
