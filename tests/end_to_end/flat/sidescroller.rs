use serde_json::{Value, json};

use crate::support::{Client, Run, Sandbox};

const FINISH: &str = "tests/finish.replay.json";
/// Where to jump, while running to the right.
const JUMPS: [f32; 7] = [6.7, 12.6, 23.5, 30.0, 37.0, 42.5, 48.6];

#[test]
fn a_recording_finishes_the_sidescroller_in_the_editor_and_in_the_export() {
    let project = Sandbox::new("game", "sidescroller");
    project.diorama("check").succeeds();
    let mut batch = project.batch();
    batch.ask("play.start");
    let (mut clips, mut jumps) = (std::collections::BTreeSet::new(), JUMPS.into_iter().peekable());
    for _ in 0..280 {
        let (x, clip) = (batch.world_position("/Player").x, batch.field("/Player", "SpriteAnimation.clip"));
        let jumps = clip == "jump" || clip == "run" && jumps.next_if(|&mark| x > mark).is_some();
        batch.call(
            "play.input",
            json!({"actions": {"move_right": u8::from(x < 60.0), "jump": u8::from(jumps)}}),
        );
        batch.call("play.step", json!({"steps": 2}));
        clips.insert(clip.to_string());
    }
    assert_eq!(
        batch.get("/HUD/Banner")["active"],
        true,
        "the player is at {}",
        batch.world_position("/Player")
    );
    let left = batch.listed("name", json!({"tag": "coin"})).len();
    assert!(left < 5 && clips.len() == 4, "{left} coins are left, after {clips:?}");
    assert_eq!(batch.field("/HUD/Card/Score", "Label.text"), format!("{} / 8", 8 - left));
    assert_eq!(batch.world_position("/Camera").x, 54.0);
    batch.call("recording.save", json!({"path": FINISH}));
    let finished = batch.everything();
    drop(batch);

    project.diorama("replay").succeeds();
    let exported = project.json("game export ../out");
    assert_eq!(exported["warnings"], json!([]));
    let mut game = project.command(exported["executable"].as_str().unwrap());
    let run = Run::of(game.args(["--headless", "--replay", FINISH, "--dump", "../dump.json"])).succeeds();
    assert!(run.stderr.contains("Finished with") && !run.stderr.contains("Cannot load"), "{}", run.stderr);
    assert!(
        serde_json::from_str::<Value>(&project.read("../dump.json")).unwrap()["objects"] == json!(finished)
    );

    project.json("tile erase /Level/Ground 5,0");
    project.diorama("replay").exits(1, &[FINISH, "/Player"]);
}
