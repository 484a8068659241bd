use diorama_turns::{EntryKind, State};
use serde_json::{Value, json};

use crate::run::{Run, script};

const JOIN: &str = "function S:game_starts()
    for _, name in { 'a', 'b', 'c' } do turns.join(game.find(name), if name == 'a' then 'one' else 'two') end
end ";

fn table(turns: Value, rules: &str) -> Run {
    let objects = json!({ "rules": { "Turns": turns, "Scripts": script("rules", json!({})) }, "a": {}, "b": {}, "c": {} });
    Run::new(objects, &[("rules.luau", &format!("{JOIN}{rules}"))])
}

#[test]
fn the_component_says_what_waits_and_for_how_long() {
    let rules = "function S:turn_starts(it) print(math.round(game.time() * 60), it.round, it.turn, it.side, it.entity.name) end";
    let mut run =
        table(json!({ "waits_for_round": false, "turn_seconds": 0.5, "pause_seconds": 0.25 }), rules);
    let said: Vec<String> = run.steps(125).iter().map(|it| it.replace('\t', " ")).collect();
    assert_eq!(said, ["2 1 1 one a", "47 1 2 two b", "92 1 3 two c", "123 2 1 one a"]);

    let mut run = table(json!({}), rules);
    assert_eq!(run.steps(125), [""; 0]);
    assert_eq!(run.game.turns().unwrap().state(), State::WaitingForRound);
}

#[test]
fn scripts_hear_every_state_and_move_the_game_on() {
    let rules = "for _, state in { 'round_starts', 'turn_starts', 'turn_ends', 'between_turns', 'game_restarts' } do
        S[state] = function(_, it) print(it.state) end
    end
    function S:waiting_for_round() game.find('c').active = false if not self.has_played then print(turns.end_turn()) turns.start_round() end end
    function S:turn_in_process(it) print(it.entity.name) turns.end_turn() end
    function S:round_ends() turns.end_game('two') turns.end_game('one') end
    function S:game_over(it) print(it.winner) self.has_played = true turns.restart() end";
    let mut run = table(json!({ "waits_for_turn": true, "pause_seconds": 0 }), rules);
    let expected =
        "false round_starts turn_starts a turn_ends between_turns turn_starts b turn_ends two game_restarts";
    assert_eq!(run.steps(10).join(" "), expected);
    assert_eq!(run.game.turns().unwrap().round(), 1);
}

#[test]
fn reactions_that_feed_themselves_are_cut_and_the_turn_goes_on() {
    let rules = "function S:round_starts() turns.react(self.object, 'echo', 'again') end
    function S:turn_in_process(it) turns.act('echo', { target = it.entity, amount = 2 }) end
    function S:again(it) turns.change_attribute(it.target, 'noise', it.amount) turns.act('echo', { target = it.target, amount = it.amount }) end
    function S:turn_ends(it) print(turns.attribute(it.entity, 'noise')) game.find('b'):destroy() end";
    let mut run = table(json!({ "waits_for_round": false, "chain_limit": 5 }), rules);
    assert_eq!(run.steps(60), ["10"]);
    let machine = run.game.turns().unwrap();
    assert_eq!(machine.log().entries().filter(|it| it.kind == EntryKind::Limit).count(), 2);
    assert_eq!(machine.entity(machine.mover().unwrap().1).unwrap().name, "c", "a destroyed entity leaves");
}

#[test]
fn a_reload_keeps_the_round_and_its_reactions() {
    let rules = "function S:round_starts() turns.react(self.object, 'hit', 'heard') end
    function S:turn_in_process(it) turns.act('hit', { source = it.entity }) end
    function S:heard(it) print('old ' .. it.source.name) end";
    let mut run = table(json!({ "waits_for_round": false }), rules);
    assert_eq!(run.steps(10), ["old a"]);
    run.write("rules.luau", &rules.replace("old", "new"));
    assert!(run.game.reload_scripts());
    assert_eq!(run.steps(45), ["new b"]);
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let cases = [
        ("turns.join(self.object, 'three')", "there is no side \"three\""),
        ("turns.set_attribute(self.object, 'health', 1)", "it has not joined a side"),
        ("turns.act('hit', { targt = self.object })", "did you mean \"target\""),
        ("self.object.active = false turns.status()", "has the component Turns"),
    ];
    for (call, expected) in cases {
        let said = table(json!({}), &format!("function S:start() {call} end")).steps(1);
        assert!(
            said.len() == 1 && said[0].contains(expected) && said[0].starts_with("rules.luau:3"),
            "{said:?}"
        );
    }
}
