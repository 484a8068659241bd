use serde::{Deserialize, Serialize};

use crate::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    GameStarts,
    /// Players arrange their cards.
    WaitingForRound,
    RoundStarts,
    TurnStarts,
    TurnInProcess,
    TurnEnds,
    BetweenTurns,
    RoundEnds,
    GameOver,
    GameRestarts,
}

impl State {
    pub const ALL: [State; 10] = [
        State::GameStarts,
        State::WaitingForRound,
        State::RoundStarts,
        State::TurnStarts,
        State::TurnInProcess,
        State::TurnEnds,
        State::BetweenTurns,
        State::RoundEnds,
        State::GameOver,
        State::GameRestarts,
    ];

    pub fn name(self) -> &'static str {
        match self {
            State::GameStarts => "game_starts",
            State::WaitingForRound => "waiting_for_round",
            State::RoundStarts => "round_starts",
            State::TurnStarts => "turn_starts",
            State::TurnInProcess => "turn_in_process",
            State::TurnEnds => "turn_ends",
            State::BetweenTurns => "between_turns",
            State::RoundEnds => "round_ends",
            State::GameOver => "game_over",
            State::GameRestarts => "game_restarts",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// Leaves a state that waits for nobody.
    Proceed,
    StartRound,
    EndTurn,
    /// With the winner, or none for a draw.
    EndGame(Option<Side>),
    Restart,
}

impl Event {
    /// Whether it means anything in that state.
    pub fn fits(self, state: State) -> bool {
        match self {
            Event::Proceed => {
                !matches!(state, State::WaitingForRound | State::TurnInProcess | State::GameOver)
            }
            Event::StartRound => state == State::WaitingForRound,
            Event::EndTurn => state == State::TurnInProcess,
            Event::EndGame(_) => !matches!(state, State::GameOver | State::GameRestarts),
            Event::Restart => state != State::GameRestarts,
        }
    }

    /// The same, with the reason if not.
    pub fn check(self, state: State) -> Result<(), String> {
        let what = match self {
            Event::Proceed => "the game cannot go on by itself",
            Event::StartRound => "a round cannot start",
            Event::EndTurn => "no turn can end",
            Event::EndGame(_) => "the game cannot end",
            Event::Restart => "the game cannot restart",
        };
        if self.fits(state) { Ok(()) } else { Err(format!("{what} in the state {}", state.name())) }
    }
}
