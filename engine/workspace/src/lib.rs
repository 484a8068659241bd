//! An open project: its documents, play, lock and watcher, and every feature's commands.
//! The editor and the command line both sit on it.

mod background_save;
pub mod commands;
mod document;
mod editing;
mod lock;
mod mods;
mod names;
mod native;
mod page_preview;
mod playing;
mod prefabs;
pub mod problems;
pub mod rpc;
mod running_jobs;
mod saved_prefabs;
mod settings_file;
pub mod socket;
mod templates;
mod tree_edits;
mod user_list;
mod user_settings;
mod watch;
mod workspace;

pub use document::Document;
pub use lock::{DEFAULT_WAIT, Role};
pub use mods::{Addition, Additions, ModEntry, ModState, Mods, Widget, WidgetKind};
pub use names::ObjectName;
pub use native::{Native, ScriptState};
pub use page_preview::{PagePreview, sample_state};
pub use playing::LastRun;
pub use saved_prefabs::SavedPrefabs;
pub use settings_file::{SettingsChange, SettingsFile};
pub use templates::{TEMPLATES, Template, create_project};
pub use tree_edits::subtree_bounds;
pub use user_settings::{Language, Theme, Toolchains, UserSettings, user_folder};
pub use workspace::{Job, Workspace};

/// A command of this crate's table with its parameters, ready for [`Workspace::run`].
pub type Call = diorama_commands::Call<Workspace>;
