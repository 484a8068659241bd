//! The project folder: its settings, its paths, and the one way that files are read and written.

mod files;
mod folder;
mod input;
mod settings;

pub use diorama_config::Problem;
pub use files::{
    FileError, MAX_TEXT_BYTES, Replacement, decode_text, is_temporary, read_text, read_text_if_present,
    remove_abandoned_writes, write_atomically,
};
pub use folder::{
    EDIT_SCRIPT_SUFFIX, EFFECT_SCRIPT_SUFFIX, GAME_FORMAT, GAME_MANIFEST, PREFAB_SUFFIX, Project,
    REPLAY_SUFFIX, SCENE_SUFFIX, SCRIPT_SUFFIX, display_name, is_scene_or_prefab,
};
pub use input::{Bindings, Control, with_built_in_actions};
pub use settings::{ExportSettings, Quality, SETTINGS_FILE, Settings, WindowSettings};
