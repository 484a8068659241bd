//! Loads compiled scripts and mods, and gives them the C table.
