use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Runs the rounds and turns of a card or board game. The object's scripts supply the rules. A scene has one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Turns {
    /// Who plays whom.
    pub mode: TurnMode,
    /// How often each entity of a player acts in a round.
    #[schemars(range(min = 1, max = 1000))]
    pub turns_per_round: u32,
    /// Whether a round waits until a script starts it, so that players can arrange their cards.
    pub waits_for_round: bool,
    /// Whether a turn lasts until a script ends it.
    pub waits_for_turn: bool,
    /// How long a turn lasts otherwise.
    #[schemars(range(min = 0, max = 86_400), extend("unit" = "s"))]
    pub turn_seconds: f32,
    /// The pause between two turns.
    #[schemars(range(min = 0, max = 86_400), extend("unit" = "s"))]
    pub pause_seconds: f32,
    /// How many actions one may lead to through reactions, itself included.
    #[schemars(range(min = 1, max = 10_000))]
    pub chain_limit: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TurnMode {
    /// Player against player: one, two, one, two.
    Versus,
    /// Players against a boss: one, two, boss.
    Boss,
}

impl Default for Turns {
    fn default() -> Self {
        Turns {
            mode: TurnMode::Versus,
            turns_per_round: 1,
            waits_for_round: true,
            waits_for_turn: false,
            turn_seconds: 0.5,
            pause_seconds: 0.25,
            chain_limit: 64,
        }
    }
}
