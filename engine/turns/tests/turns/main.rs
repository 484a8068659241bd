mod order;
mod reactions;
mod rounds;

use diorama_turns::{Event, Machine, Mode, Rules, Side, State};

/// Side one has the entities 11, 12 and so on, side two 21 and on, and the boss 31 and on.
fn game(mode: Mode, counts: [u32; 3]) -> Machine<u32> {
    let mut machine = Machine::new(Rules { mode, ..Rules::default() });
    for (side, count) in Side::ALL.into_iter().zip(counts) {
        for id in (1..=count).map(|number| (side as u32 + 1) * 10 + number) {
            machine.join(side, id, &format!("E{id}"), None).unwrap();
        }
    }
    machine
}

/// Sends the event that the state waits for.
fn advance(machine: &mut Machine<u32>, is_able: impl Fn(u32) -> bool) -> State {
    let event = match machine.state() {
        State::WaitingForRound => Event::StartRound,
        State::TurnInProcess => Event::EndTurn,
        _ => Event::Proceed,
    };
    machine.send(event, is_able).unwrap()
}

/// Plays to the end of the next round, with `during` in each turn, and lists who moved.
fn round_with(machine: &mut Machine<u32>, mut during: impl FnMut(&mut Machine<u32>, u32)) -> Vec<u32> {
    let mut movers = Vec::new();
    while advance(machine, |_| true) != State::RoundEnds {
        if let (State::TurnInProcess, Some((_, id))) = (machine.state(), machine.mover()) {
            movers.push(id);
            assert!(movers.len() < 1000, "the round does not end");
            during(machine, id);
        }
    }
    movers
}

fn round(machine: &mut Machine<u32>) -> Vec<u32> {
    round_with(machine, |_, _| {})
}
