//! Reads mods' manifests and packages, and orders them for loading. It runs nothing of them.

mod contents;
mod manifest;
mod order;
mod package;

pub use contents::Contents;
pub use manifest::{MANIFEST_FILE, Manifest, check_id};
pub use order::{Mod, Standing, discover};
pub use package::{MAX_BYTES, MAX_ENTRIES, write_package};

/// What the folder of mods is called, in a project, among a user's settings and beside a game.
pub const FOLDER: &str = "mods";
