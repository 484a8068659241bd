//! Random games, in which entities fall, swap places and are stunned in the middle of a round.

use std::collections::{BTreeMap, BTreeSet};

use diorama_turns::{Mode, Side, State};

use crate::{advance, game};

#[test]
fn every_round_ends_and_only_when_no_player_can_act() {
    let mut cases: BTreeMap<&str, u32> = BTreeMap::new();
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mode = if random.bool() { Mode::Versus } else { Mode::Boss };
        let mut machine = game(mode, [random.u32(..6), random.u32(..6), random.u32(..3)]);
        machine.rules.turns_per_round = random.u32(1..=3);
        let mut stunned = BTreeSet::new();
        for _ in 0..3 {
            // No entity gets more than three turns, a player has ten entities at most, and the boss answers each.
            let mut states_left = 4 + 4 * 2 * 3 * 10;
            let mut sides = Vec::new();
            while advance(&mut machine, |id| !stunned.contains(&id)) != State::RoundEnds {
                states_left -= 1;
                assert!(states_left > 0, "seed {seed}: the round does not end");
                if let (State::TurnStarts, Some((side, id))) = (machine.state(), machine.mover()) {
                    assert!(!stunned.contains(&id), "seed {seed}");
                    sides.push(side);
                }
                let (id, side) = (random.u32(1..=3) * 10 + random.u32(1..6), Side::ALL[random.usize(..2)]);
                let case = match random.u32(..24) {
                    _ if machine.side_of(id).is_none_or(|it| it == Side::Boss) => continue,
                    0 => (machine.leave(id), "left").1,
                    1 => (machine.join(side, id, "", Some(random.usize(..4))).unwrap(), "moved").1,
                    2 => (machine.set_turns_per_round(id, Some(random.u32(..=3))).unwrap(), "own turns").1,
                    3 => (stunned.insert(id), "stunned").1,
                    4 if stunned.remove(&id) => "woke",
                    _ => continue,
                };
                *cases.entry(case).or_default() += 1;
            }
            for side in [Side::One, Side::Two] {
                let can_act = |it: &_| machine.has_turn_left(side, it) && !stunned.contains(&it.id);
                assert!(!machine.entities(side).iter().any(can_act), "seed {seed}: {side:?} could act");
            }
            let has_boss = mode == Mode::Boss && !machine.entities(Side::Boss).is_empty();
            if has_boss {
                let passes = sides.split_inclusive(|side| *side == Side::Boss);
                let is_pass = |pass: &[Side]| {
                    pass.len() > 1 && pass.is_sorted_by(|a, b| a < b) && pass.ends_with(&[Side::Boss])
                };
                assert!(passes.into_iter().all(is_pass), "seed {seed}: {sides:?}");
            } else {
                assert!(!sides.contains(&Side::Boss), "seed {seed}");
            }
            let case = match (sides.is_empty(), has_boss) {
                (true, _) => "empty round",
                (false, true) => "boss round",
                (false, false) => "versus round",
            };
            *cases.entry(case).or_default() += 1;
        }
    }
    assert!(cases.len() == 8 && cases.values().all(|count| *count > 50), "{cases:?}");
}
