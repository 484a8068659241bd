//! The Diorama editor and its command line.

pub mod cli;

mod actions;
mod app;
mod chrome;
mod design;
mod desktop;
mod dialogs;
mod forms;
mod jobs;
mod key_queue;
mod keymap;
mod kinds;
mod language;
mod manual;
mod panels;
mod panics;
mod pictures;
mod preferences;
mod session;
mod start_menu;
mod state_machine;
mod system_font;
mod tools;
mod viewport;
mod window;

pub use actions::shortcuts_page;
pub use app::{Editor, Launch};
pub use state_machine::ApplicationStateMachine;
pub use window::graphics_setup;
