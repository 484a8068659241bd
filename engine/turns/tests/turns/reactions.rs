use diorama_turns::{Action, EntryKind, Event, Machine, Mode, Reaction};

use crate::game;

fn action(name: &str) -> Action<u32> {
    Action { name: name.into(), source: Some(11), target: Some(21), amount: 2.0 }
}

fn react(machine: &mut Machine<u32>, owner: u32, action: &str, handler: &str, priority: i32) {
    let reaction = Reaction { owner, action: action.into(), handler: handler.into(), priority };
    machine.add_reaction(reaction).unwrap();
}

/// Runs every reaction that is due, and lists their handlers.
fn resolve(machine: &mut Machine<u32>, mut run: impl FnMut(&mut Machine<u32>, &str)) -> Vec<String> {
    let mut handlers = Vec::new();
    while let Some((reaction, _)) = machine.next_reaction() {
        run(machine, &reaction.handler);
        handlers.push(reaction.handler);
    }
    handlers
}

#[test]
fn reactions_run_by_priority_and_all_before_the_actions_that_they_cause() {
    let mut machine = game(Mode::Versus, [1, 1, 0]);
    react(&mut machine, 11, "attack", "strike", 0);
    react(&mut machine, 21, "attack", "flinch", 0);
    react(&mut machine, 21, "attack", "parry", 5);
    react(&mut machine, 21, "damage", "bleed", 0);
    react(&mut machine, 11, "rest", "sleep", 9);
    machine.act(action("attack")).unwrap();
    machine.act(action("rest")).unwrap();
    let handlers = resolve(&mut machine, |machine, handler| match handler {
        "strike" => assert!(machine.act(action("damage")).unwrap()),
        "bleed" => assert_eq!(machine.change_attribute(21, "health", -2.0), Ok(-2.0)),
        "flinch" => machine.note("Ouch"),
        _ => {}
    });
    assert_eq!(handlers, ["parry", "strike", "flinch", "bleed", "sleep"]);
    let log: Vec<_> = machine.log().entries().map(|it| (it.depth, it.text.as_str())).collect();
    let expected = [
        (0, "E11: attack 2 on E21"),
        (1, "Ouch"),
        (1, "E11: damage 2 on E21"),
        (2, "E21: health 0 → -2"),
        (0, "E11: rest 2 on E21"),
    ];
    assert_eq!(log, expected);
}

#[test]
fn a_chain_that_feeds_itself_is_cut_once_and_the_next_starts_afresh() {
    let mut machine = game(Mode::Versus, [1, 1, 0]);
    machine.rules.chain_limit = 10;
    react(&mut machine, 11, "echo", "twice", 0);
    machine.act(action("echo")).unwrap();
    machine.act(action("echo")).unwrap();
    let echo = |machine: &mut Machine<u32>, _: &str| (0..2).for_each(|_| _ = machine.act(action("echo")));
    assert_eq!(resolve(&mut machine, echo).len(), 20);
    assert_eq!(machine.log().entries().filter(|it| it.kind == EntryKind::Limit).count(), 2);
}

#[test]
fn one_that_has_left_no_longer_reacts_and_the_end_of_the_game_ends_the_chain() {
    let mut machine = game(Mode::Versus, [1, 1, 0]);
    for (owner, handler) in [(11, "kill"), (21, "answer"), (11, "win"), (11, "gloat")] {
        react(&mut machine, owner, "attack", handler, 0);
    }
    machine.act(action("attack")).unwrap();
    let handlers = resolve(&mut machine, |machine, handler| match handler {
        "kill" => machine.leave(21),
        _ => drop(machine.send(Event::EndGame(None), |_| true)),
    });
    assert_eq!(handlers, ["kill", "win"]);
}

#[test]
fn the_log_keeps_only_the_latest() {
    let mut machine = game(Mode::Versus, [0, 0, 0]);
    (0..2000).for_each(|number| machine.note(&number.to_string()));
    assert_eq!(machine.log().entries().len(), 500);
    assert_eq!(machine.log().entries().last().unwrap().text, "1999");
}
