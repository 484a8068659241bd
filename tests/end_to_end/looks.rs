//! Skies, effects and shaders, from the command line to the exported game.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::{Client, Run, Sandbox, assert_mentions, files_under};

const FACES: [&str; 6] = ["Right", "Left", "Top", "Bottom", "Front", "Back"];

impl Sandbox {
    pub fn write_sky_faces(&self) {
        std::fs::create_dir_all(self.root.join("assets/sky")).unwrap();
        for (index, face) in (0..).zip(FACES) {
            let image = RgbaImage::from_pixel(8, 8, Rgba([40 * index, 100, 200, 255]));
            image.save(self.root.join(format!("assets/sky/Bright{face}.png"))).unwrap();
        }
    }

    fn rendered(&self) -> RgbaImage {
        self.diorama("view render ../view.png").succeeds();
        image::open(self.outside("view.png")).unwrap().into_rgba8()
    }
}

#[test]
fn one_face_brings_the_other_five_and_what_is_missing_or_mismatched_is_named() {
    let project = Sandbox::empty();
    project.write_sky_faces();
    project.json("sky set assets/sky/BrightLeft.png");
    let faces = &project.json("object get /Environment")["components"]["Environment"]["sky_faces"];
    assert_eq!([&faces["right"], &faces["up"]], ["assets/sky/BrightRight.png", "assets/sky/BrightTop.png"]);
    project.json("history undo");
    assert_eq!(project.json("object list")["total"], 0);

    project.json("history redo");
    RgbaImage::new(4, 4).save(project.root.join("assets/sky/BrightBack.png")).unwrap();
    project.diorama("sky set assets/sky/BrightLeft.png").exits(1, &["BrightBack.png is 4 pixels wide"]);
    project.diorama("check").exits(1, &["BrightBack.png is 4 pixels wide"]);
    std::fs::remove_file(project.root.join("assets/sky/BrightTop.png")).unwrap();
    project.diorama("sky set assets/sky/BrightLeft.png").exits(1, &["lacks", "BrightTop.png"]);
}

#[test]
fn effects_keep_the_order_that_they_are_given_and_a_move_changes_one_of_them() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    for name in ["vignette", "dither", "bloom", "vignette"] {
        batch.call("effect.add", json!({"source": format!("builtin:{name}")}));
    }
    let list = |batch: &mut crate::support::Batch| {
        let object = batch.call("object.get", json!({"object": "/Environment"}));
        let mut list: Vec<_> =
            object["components"]["Effects"]["list"].as_object().unwrap().clone().into_iter().collect();
        list.sort_by(|a, b| a.1["order"].as_f64().partial_cmp(&b.1["order"].as_f64()).unwrap());
        list
    };
    let before = list(&mut batch);
    assert_eq!(
        before.iter().map(|it| &it.0).collect::<Vec<_>>(),
        ["bloom", "vignette", "dither", "vignette-2"]
    );
    batch.call("effect.move", json!({"object": "/Environment", "name": "vignette-2", "index": 1}));
    let mut after = list(&mut batch);
    assert_eq!((after.remove(1).0.as_str(), &after[..]), ("vignette-2", &before[..3]));
    batch.finish().succeeds();
    project.diorama("effect add builtin:bloom strenght=2").exits(1, &["did you mean \"strength\""]);
    project.diorama("effect add builtin:blom").exits(1, &["did you mean \"builtin:bloom\""]);
}

#[test]
fn shaders_and_effects_with_their_imports_a_sky_and_a_minimap_look_the_same_in_the_export() {
    let project = Sandbox::starter();
    project.write_sky_faces();
    project.json("shader new assets/rim.wgsl");
    project.json("shader new assets/fringe.wgsl --kind effect");
    project.json("effect new assets/grain.effect.luau");
    project.write("assets/white.luau", "return 255");
    project.replace_in("assets/grain.effect.luau", "= 255 /", "= white /");
    project.replace_in(
        "assets/grain.effect.luau",
        "local Effect",
        "local white = require('./white')\nlocal Effect",
    );
    project.write("assets/common.wgsl", "fn twice(value: f32) -> f32 { return value * 2.0; }");
    project.replace_in("assets/rim.wgsl", "\n#import", "\n#import \"assets/common.wgsl\"::twice\n#import");
    project.replace_in("assets/rim.wgsl", "* beat", "* twice(beat)");
    project.json("asset new-material assets/glow.material.json --preset gold");
    let mut last = project.rendered();
    for step in [
        "asset apply /Crate assets/glow.material.json",
        "asset set assets/glow.material.json shader=assets/rim.wgsl",
        "sky set assets/sky/BrightTop.png",
        "effect add assets/fringe.wgsl spread=20",
        "effect add assets/grain.effect.luau shades=7",
        "effect add builtin:dither",
        "object create Map Camera.viewport=0.7,0,0.3,0.3 Camera.projection=orthographic Transform.position=0,1,9",
        "config set window.quality low",
    ] {
        project.json(step);
        assert!(std::mem::replace(&mut last, project.rendered()) != last, "{step} changes nothing");
    }
    project.json("asset move assets/common.wgsl assets/shaders/common.wgsl");
    project.json("asset move assets/grain.effect.luau effects/grain.luau");
    project.diorama("check").succeeds();
    assert!(!project.json("asset unused").to_string().contains("luau"));

    let game = project.json("game export ../game")["executable"].as_str().unwrap().to_owned();
    assert!(files_under(&project.outside("game")).iter().any(|file| file.ends_with("shaders/common.wgsl")));
    let run = Run::of(
        project
            .command(game)
            .args(["--headless", "--steps", "0", "--screenshot", "../game.png"])
            .current_dir(&project.root),
    );
    assert!(!run.succeeds().stderr.contains("warning"));
    assert!(image::open(project.outside("game.png")).unwrap().into_rgba8() == last);

    project.replace_in("assets/shaders/common.wgsl", "value * 2.0", "valve");
    project.diorama("check").exits(1, &["assets/shaders/common.wgsl:1: ", "valve"]);
    project.write("assets/white.luau", "return nil");
    assert_mentions(
        &project.diorama("view render ../view.png").succeeds().stderr,
        &["effects/grain.luau:17: "],
    );
    project.write("assets/white.luau", "return return");
    project.diorama("check").exits(1, &["assets/white.luau:1: "]);
    assert_mentions(&project.json("game export ../game")["warnings"].to_string(), &["white.luau:1: "]);
}

#[test]
fn a_scene_that_is_pushed_is_drawn_over_the_one_that_it_stops() {
    let project = Sandbox::starter();
    let game = project.rendered();
    project.write(
        "scripts/pause.luau",
        "return { start = function() scenes.push('scenes/pause.scene.json') end }",
    );
    project.json("script attach /Crate scripts/pause.luau");
    let mut batch = project.batch();
    batch.call("scene.new", json!({"path": "scenes/pause.scene.json"}));
    batch.create(
        "/Sign",
        json!({"Model": {}, "Material": {"emissive": [1, 0, 1]}, "Transform": {"position": [0, 0, -4]}}),
    );
    batch.create("/Camera", json!({"Camera": {}}));
    batch.ask("scene.save");
    batch.call("scene.open", json!({"path": crate::support::MAIN}));
    batch.ask("play.start");
    batch.call("play.step", json!({"steps": 3}));
    batch.call("view.render", json!({"out": project.outside("paused.png")}));
    batch.finish().succeeds();
    let paused = image::open(project.outside("paused.png")).unwrap().into_rgba8();
    assert!(paused[(640, 360)][0] > paused[(640, 360)][1] + 40, "{:?}", paused[(640, 360)]);
    assert!([(5, 5), (200, 700), (1270, 400)].iter().all(|&pixel| paused[pixel] == game[pixel]));
}
