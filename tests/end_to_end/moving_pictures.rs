//! What moves looks the same in the editor and in the exported game.

use image::RgbImage;
use serde_json::json;

use crate::support::{Batch, Client, Run, Sandbox, corpus};

fn with_camera(project: &Sandbox, position: [f32; 3]) -> Batch {
    let mut batch = project.batch();
    batch.create("/Camera", json!({ "Camera": {}, "Transform": { "position": position } }));
    batch
}

/// The picture after each number of steps, once the export has drawn the same.
fn pictures<const N: usize>(project: &Sandbox, batch: &mut Batch, steps: [u32; N]) -> [RgbImage; N] {
    let exported = batch.call("game.export", json!({ "out": "../out" }));
    assert_eq!(exported["warnings"], json!([]));
    steps.map(|steps| {
        batch.ask("play.start");
        batch.call("play.step", json!({ "steps": steps }));
        batch.call("view.render", json!({ "out": "../editor.png", "width": 1280, "height": 720 }));
        batch.ask("play.stop");
        let arguments = ["--headless", "--steps", &steps.to_string(), "--screenshot", "../game.png"];
        Run::of(project.command(exported["executable"].as_str().unwrap()).args(arguments)).succeeds();
        let [editor, game] =
            ["editor.png", "game.png"].map(|name| image::open(project.outside(name)).unwrap().to_rgb8());
        assert!(editor == game, "after {steps} steps");
        game
    })
}

fn differences(a: &RgbImage, b: &RgbImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count()
}

#[test]
fn a_skinned_fbx_from_blender_plays_its_clip() {
    let project = Sandbox::empty();
    let mut batch = with_camera(&project, [0.0, 2.0, 10.0]);
    batch.call("asset.import", json!({ "source": "/usr/share/assimp/models/FBX/huesitos.fbx" }));
    assert_eq!(
        batch.call("asset.info", json!({ "path": "assets/huesitos.fbx" }))["clips"],
        json!(["Action"])
    );
    batch.create(
        "/Arm",
        json!({ "Model": { "source": "assets/huesitos.fbx" }, "Animator": { "clip": "Action" } }),
    );
    let [early, late] = pictures(&project, &mut batch, [1, 40]);
    assert!(differences(&early, &late) > 2000);
}

#[test]
fn a_particle_goes_through_the_frames_of_its_texture() {
    let project = Sandbox::empty();
    let frames = RgbImage::from_fn(32, 16, |x, _| image::Rgb(if x < 16 { [255, 0, 0] } else { [0, 255, 0] }));
    frames.save(project.root.join("frames.png")).unwrap();
    let profile = json!({
        "format": "diorama-particles", "version": 1, "texture": "frames.png", "columns": 2, "blending": "alpha",
        "rate": 0, "bursts": [{ "time": 0, "count": 1 }], "looping": false, "shape": "point", "color_over_life": [],
        "life": [1, 1], "speed": [0, 0], "size": [2, 2], "gravity": [0, 0, 0],
    });
    project.write("flip.particles.json", profile.to_string());
    let mut batch = with_camera(&project, [0.0, 0.0, 4.0]);
    batch.create("/Flip", json!({ "Emitter": { "profile": "flip.particles.json" } }));
    let middles = pictures(&project, &mut batch, [15, 45])
        .map(|it| it.get_pixel(640, 360).0.map(|channel| channel > 128));
    assert_eq!(middles, [[true, false, false], [false, true, false]]);
}

#[test]
fn text_in_a_font_of_the_corpus_is_drawn_in_it() {
    let project = Sandbox::empty();
    project.write("own.ttf", std::fs::read(corpus().join("kit/fonts/lilita_one_regular.ttf")).unwrap());
    let mut batch = with_camera(&project, [0.0, 0.0, 4.0]);
    batch.create("/Sign", json!({ "Text": { "text": "Welcome" } }));
    let [built_in] = pictures(&project, &mut batch, [1]);
    batch.set("/Sign", "Text.font", json!("own.ttf"));
    assert!(differences(&built_in, &pictures(&project, &mut batch, [1])[0]) > 200);
}
