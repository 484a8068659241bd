//! The templates' title menus, HUDs and pause menus, in the editor and in the exported game.

use serde_json::{Value, json};

use crate::support::{Batch, Client, Run, Sandbox};

const TITLE: &str = "scenes/title.scene.json";
const RECORDING: &str = "tests/menus.replay.json";

fn input(batch: &mut Batch, input: Value) -> Vec<String> {
    batch.call("play.input", input);
    batch.call("play.step", json!({ "steps": 10 }));
    batch.names()
}

#[test]
fn each_template_starts_at_its_title_and_pauses_over_the_frozen_game() {
    for template in ["first-person", "platformer", "sidescroller"] {
        let project = Sandbox::new("game", template);
        assert_eq!(project.json("check")["problems"], json!([]));
        let mut batch = project.batch();
        batch.open_scene(TITLE);
        batch.ask("play.start");
        assert!(input(&mut batch, json!({ "click": "/Menu/Play" })).contains(&"HUD".into()), "{template}");
        input(&mut batch, json!({ "controls": { "d": 1 } }));
        let paused_at = batch.world_position("/Player");
        assert!(input(&mut batch, json!({ "tap": ["escape"] })).contains(&"Resume".into()));
        batch.call("play.step", json!({ "steps": 100 }));
        input(&mut batch, json!({ "tap": ["pad_south"] }));
        assert!((0.1..1.5).contains(&batch.world_position("/Player").distance(paused_at)), "{template}");
        input(&mut batch, json!({ "tap": ["pad_start"] }));
        assert!(input(&mut batch, json!({ "tap": ["up", "enter"] })).contains(&"Quit".into()));
        batch.call("recording.save", json!({ "path": RECORDING }));
        batch.finish().succeeds();

        let exported = project.json("game export ../out");
        assert_eq!(exported["warnings"], json!([]));
        let replay = || {
            Run::of(project.command(exported["executable"].as_str().unwrap()).args([
                "--headless",
                "--replay",
                RECORDING,
            ]))
        };
        assert_eq!(replay().succeeds().stderr, "");
        project.replace_in(RECORDING, "\"click\"", "\"submit\"");
        replay().exits(1, &["at step 1, the scene changed in the recording"]);
    }
}

#[test]
fn widgets_are_drawn_over_the_scene_alike_by_the_editor_and_the_exported_game() {
    let project = Sandbox::starter();
    let mut batch = project.batch();
    image::RgbImage::from_pixel(2, 2, image::Rgb([0, 0, 255])).save(project.root.join("blue.png")).unwrap();
    let corner = |anchor| json!({ "anchor": anchor, "size": [200, 100] });
    batch.create(
        "/Health",
        json!({ "Widget": corner("top_left"), "Bar": { "color": [1, 0, 0, 1], "background": [0, 1, 0, 1] } }),
    );
    batch.create(
        "/Icon",
        json!({ "Widget": corner("bottom_right"), "Image": { "source": "blue.png", "fit": "stretch" } }),
    );
    batch.create(
        "/Words",
        json!({ "Widget": corner("top_right"), "Label": { "color": [1, 0, 1, 1], "font_size": 60 } }),
    );
    batch.call("view.render", json!({ "out": "../editor.png", "width": 1280, "height": 720 }));
    let game =
        batch.call("game.export", json!({ "out": "../out" }))["executable"].as_str().unwrap().to_owned();
    Run::of(project.command(game).args(["--headless", "--steps", "0", "--screenshot", "../game.png"]))
        .succeeds();
    for name in ["editor.png", "game.png"] {
        let picture = image::open(project.outside(name)).unwrap().to_rgb8();
        let seen = [(50, 50), (150, 50), (1200, 680)].map(|(x, y)| picture.get_pixel(x, y).0);
        assert_eq!(seen, [[255, 0, 0], [0, 255, 0], [0, 0, 255]], "{name}");
        assert!((500..3000).contains(&picture.pixels().filter(|it| it.0 == [255, 0, 255]).count()), "{name}");
    }
}

#[test]
fn a_link_from_a_button_waits_for_a_click_and_does_what_its_file_is_for() {
    let project = Sandbox::new("game", "platformer");
    let mut editor = project.editor();
    editor.create("/Go", json!({ "Widget": {}, "Button": {} }));
    for (file, action) in
        [(TITLE, "change_scene"), ("prefabs/coin.prefab.json", "spawn"), ("assets/coin.wav", "play_sound")]
    {
        let made =
            editor.call("link.create", json!({ "from": "/Go", "to": "/Go", "values": { "file": file } }));
        let link = &editor.field("/Go", "Links.list")[made["name"].as_str().unwrap()];
        assert_eq!([&link["on"], &link["action"]], ["click", action]);
    }
}
