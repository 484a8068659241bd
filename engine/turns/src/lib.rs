//! The rounds and turns of a card or board game.
