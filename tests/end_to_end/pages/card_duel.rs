//! The card-duel template, played with the mouse. The two recordings beside this file are whole games of it.
//!
//! To record them again after a change to the template: `DIORAMA_RECORD_DUELS=1 ./dev test card_duel`.

use serde_json::{Value, json};

use super::{act, click, start};
use crate::support::{Client, Run, Sandbox, repository};

const PAGE: &str = "/Interface";
/// In pixels, from the front.
const SLOTS: [[f32; 3]; 2] = [[511.0, 320.0, 129.0], [769.0, 960.0, 1151.0]];

fn drag(client: &mut impl Client, from: [f32; 2], to: [f32; 2]) {
    act(client, json!({ "pointer": from, "controls": { "mouse_left": 1 } }));
    act(client, json!({ "pointer": to }));
    act(client, json!({ "controls": { "mouse_left": 0 } }));
    client.call("play.step", json!({ "steps": 15 }));
}

/// Players count from 0, and the cards of a hand from the middle of the window.
fn hand(player: usize, card: usize) -> [f32; 2] {
    [640.0 + [-1.0, 1.0][player] * (164.0 + 101.6 * card as f32), 583.0]
}

fn slot(player: usize, slot: usize) -> [f32; 2] {
    [SLOTS[player][slot], 217.0]
}

fn begin(client: &mut impl Client, mode: &str) {
    start(client);
    click(client, PAGE, &format!("[data-mode={mode}]"));
}

/// Plays a round, and gives the turns as they are after it.
fn fight(client: &mut impl Client) -> Value {
    click(client, PAGE, "#fight");
    assert_ne!(client.ask("play.turns")["state"], "waiting_for_round");
    for _ in 0..100 {
        client.call("play.step", json!({ "steps": 20 }));
        let turns = client.ask("play.turns");
        if turns["state"] == "waiting_for_round" || turns["state"] == "game_over" {
            client.ask("play.step");
            return turns;
        }
    }
    panic!("the round does not end");
}

fn movers(turns: &Value, round: u32) -> String {
    let entries =
        turns["log"].as_array().unwrap().iter().filter(|it| it["kind"] == "turn" && it["round"] == round);
    entries.map(|it| it["text"].as_str().unwrap().split_once(": ").unwrap().1).collect::<Vec<_>>().join(", ")
}

fn whole_game(mode: &str, first_round: &str, outcome: &str) {
    let (project, path) = (Sandbox::new("duel", "card-duel"), format!("{mode}.replay.json"));
    project.diorama("check").succeeds();
    let mut batch = project.batch();
    begin(&mut batch, mode);
    drag(&mut batch, hand(0, 2), slot(0, 0));
    for card in 0..3 {
        drag(&mut batch, hand(1, 4 - card), slot(1, card));
    }
    let mut turns = fight(&mut batch);
    assert_eq!(movers(&turns, 1), first_round);
    while turns["state"] != "game_over" {
        assert!(turns["round"].as_u64() < Some(20), "the game does not end");
        click(&mut batch, PAGE, "#fill");
        turns = fight(&mut batch);
    }
    assert_eq!(super::elements(&mut batch, PAGE, "#outcome")[0]["text"], outcome);
    let kept = repository().join("tests/end_to_end/pages").join(&path);
    if std::env::var_os("DIORAMA_RECORD_DUELS").is_some() {
        batch.call("recording.save", json!({ "path": path }));
        std::fs::write(&kept, project.read(&path)).unwrap();
    }
    click(&mut batch, PAGE, "#again");
    click(&mut batch, PAGE, "[data-mode=versus]");
    let state = batch.call("play.page", json!({ "object": PAGE }))["state"].take();
    assert_eq!((&state["round"], &state["sides"]["two"]), (&json!(1), &json!({ "cards": 5, "health": 25 })));
    assert_eq!(batch.event_codes(), [""; 0]);
    batch.finish().succeeds();

    project.write(&path, std::fs::read(kept).unwrap());
    project.diorama("replay").succeeds();
    let exported = project.json("game export ../out");
    assert_eq!(exported["warnings"], json!([]));
    let run = Run::of(project.command(exported["executable"].as_str().unwrap()).args([
        "--headless",
        "--replay",
        &path,
    ]));
    assert_eq!(run.succeeds().stderr, "");

    // The recording holds the mouse, so it tests the page as well as the rules.
    for (file, old, new) in [
        ("scripts/card.luau", "amount = 1", "amount = 2"),
        ("ui/hud.js", "\"/mode\", mode", "\"/mood\", mode"),
    ] {
        let before = project.read(file);
        project.replace_in(file, old, new);
        project.diorama("replay").exits(1, &[&path, "at step"]);
        project.write(file, before);
    }
}

#[test]
fn a_whole_game_of_player_against_player_replays_in_the_project_and_its_export() {
    whole_game("versus", "Cactus (one), Owl (two), Cactus (two)", "Player one wins");
}

#[test]
fn a_whole_game_against_the_boss_replays_in_the_project_and_its_export() {
    let first_round =
        "Cactus (one), Imp (two), Dragon (boss), Owl (two), Dragon (boss), Cactus (two), Dragon (boss)";
    whole_game("boss", first_round, "The dragon is slain");
}

#[test]
fn cards_swap_go_back_to_the_hand_and_keep_off_the_other_side() {
    let project = Sandbox::new("duel", "card-duel");
    let mut batch = project.batch();
    begin(&mut batch, "versus");
    let drags = [
        (hand(0, 0), slot(0, 2), "Knight"),
        (hand(0, 1), slot(0, 0), "Wolf Knight"),
        (slot(0, 0), slot(0, 2), "Knight Wolf"),
        (hand(0, 4), slot(1, 0), "Knight Wolf"),
        (hand(0, 4), slot(0, 0), "Imp Wolf"),
        (slot(0, 2), hand(0, 1), "Imp"),
    ];
    for (from, to, expected) in drags {
        drag(&mut batch, from, to);
        let turns = batch.ask("play.turns");
        let fighting =
            turns["sides"]["one"].as_array().unwrap().iter().filter(|it| it["turns_per_round"] != 0);
        assert_eq!(fighting.map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>().join(" "), expected);
    }
    click(&mut batch, PAGE, "#fight");
    assert_eq!(batch.ask("play.turns")["state"], "waiting_for_round", "player two has put up no card");
}

#[test]
fn the_native_pause_menu_freezes_a_fight_and_covers_the_page() {
    let project = Sandbox::new("duel", "card-duel");
    let mut batch = project.batch();
    begin(&mut batch, "boss");
    for button in ["#fill", "#fight", "#pause"] {
        click(&mut batch, PAGE, button);
    }
    let frozen = batch.ask("play.turns");
    act(&mut batch, json!({ "tap": ["mouse_left"] }));
    batch.call("play.step", json!({ "steps": 200 }));
    assert_eq!(batch.ask("play.turns"), frozen);
    act(&mut batch, json!({ "click": "/Pause menu/Card/Resume" }));
    batch.call("play.step", json!({ "steps": 100 }));
    assert_eq!(batch.ask("play.turns")["turn"], 3);
    for is_paused in [true, false] {
        act(&mut batch, json!({ "tap": ["escape"] }));
        assert_eq!(batch.names().contains(&"Resume".to_owned()), is_paused);
    }
}
