//! A program on a pseudo-terminal, and the screen that it draws on. Nothing here knows egui.

mod emulator;
mod flood;
mod history;
pub mod input;
mod links;
mod process;
mod session;

pub use emulator::{Emulator, SCROLLBACK_LINES, Size};
pub use history::Place;
pub use links::{Link, link_at};
pub use portable_pty::CommandBuilder as Program;
pub use process::Terminal;
pub use vt100::{Cell, Color, CursorStyle, MouseProtocolMode, Screen};
