use diorama_turns::{Event, Mode, Side, State};

use crate::{advance, game, round, round_with};

#[test]
fn sides_move_in_the_order_of_their_mode() {
    let table: [(Mode, [u32; 3], &[u32]); 14] = [
        (Mode::Versus, [2, 2, 0], &[11, 21, 12, 22]),
        (Mode::Versus, [1, 5, 0], &[11, 21, 22, 23, 24, 25]),
        (Mode::Versus, [3, 1, 0], &[11, 21, 12, 13]),
        (Mode::Versus, [0, 2, 0], &[21, 22]),
        (Mode::Versus, [0, 0, 0], &[]),
        (Mode::Versus, [1, 1, 1], &[11, 21]),
        (Mode::Boss, [1, 1, 1], &[11, 21, 31]),
        (Mode::Boss, [2, 2, 1], &[11, 21, 31, 12, 22, 31]),
        (Mode::Boss, [1, 3, 1], &[11, 21, 31, 22, 31, 23, 31]),
        (Mode::Boss, [3, 1, 1], &[11, 21, 31, 12, 31, 13, 31]),
        (Mode::Boss, [0, 2, 1], &[21, 31, 22, 31]),
        (Mode::Boss, [0, 0, 1], &[]),
        (Mode::Boss, [3, 0, 2], &[11, 31, 12, 32, 13, 31]),
        (Mode::Boss, [2, 1, 0], &[11, 21, 12]),
    ];
    for (mode, counts, expected) in table {
        let mut machine = game(mode, counts);
        for number in 1..=2 {
            assert_eq!(round(&mut machine), expected, "{mode:?} {counts:?}, round {number}");
        }
    }
}

#[test]
fn an_entity_with_more_turns_waits_for_the_others_of_its_side() {
    let mut machine = game(Mode::Versus, [3, 1, 0]);
    machine.set_turns_per_round(11, Some(3)).unwrap();
    machine.set_turns_per_round(12, Some(0)).unwrap();
    assert_eq!(round(&mut machine), [11, 21, 13, 11, 11]);
}

#[test]
fn a_side_keeps_its_place_when_its_last_entity_leaves() {
    let mut machine = game(Mode::Versus, [3, 0, 0]);
    machine.rules.turns_per_round = 2;
    let movers = round_with(&mut machine, |machine, id| {
        if id == 12 {
            machine.leave(12);
        }
    });
    assert_eq!(movers, [11, 12, 13, 11, 13]);
}

#[test]
fn the_boss_still_moves_after_the_last_player_has_fallen() {
    let mut machine = game(Mode::Boss, [2, 1, 1]);
    let movers =
        round_with(&mut machine, |machine, _| [11, 12, 21].into_iter().for_each(|id| machine.leave(id)));
    assert_eq!(movers, [11, 31]);
}

#[test]
fn a_new_arrangement_holds_for_the_next_round() {
    let mut machine = game(Mode::Versus, [3, 0, 0]);
    machine.set_attribute(13, "health", 4.0).unwrap();
    round(&mut machine);
    machine.join(Side::One, 13, "E13", Some(0)).unwrap();
    assert_eq!(round(&mut machine), [13, 11, 12]);
    assert_eq!(machine.attribute(13, "health"), 4.0);
}

#[test]
fn a_game_passes_through_every_state_in_order() {
    let mut machine = game(Mode::Versus, [1, 1, 0]);
    let mut seen = vec![machine.state()];
    seen.extend((0..11).map(|_| advance(&mut machine, |_| true)));
    let events = [Event::EndGame(Some(Side::Two)), Event::Restart, Event::Proceed];
    seen.extend(events.map(|event| machine.send(event, |_| true).unwrap()));
    let names: Vec<&str> = seen.iter().map(|state| state.name()).collect();
    assert_eq!(
        names.join(" "),
        "game_starts waiting_for_round round_starts turn_starts turn_in_process turn_ends between_turns \
         turn_starts turn_in_process turn_ends round_ends waiting_for_round game_over game_restarts game_starts"
    );
    assert_eq!(machine, game(Mode::Versus, [0, 0, 0]), "a restart leaves only the rules");
}

#[test]
fn an_event_out_of_place_is_refused_and_changes_nothing() {
    let mut machine = game(Mode::Versus, [1, 1, 0]);
    assert_eq!(advance(&mut machine, |_| true), State::WaitingForRound);
    let before = machine.clone();
    let refusal = machine.send(Event::EndTurn, |_| true).unwrap_err();
    assert_eq!(refusal, "no turn can end in the state waiting_for_round");
    assert!(machine.send(Event::Proceed, |_| true).is_err());
    assert_eq!(machine, before);
}
