//! Runs an HTML page with its scripts, and paints it. Blitz lays it out, and QuickJS runs it.
//!
//! The DOM that scripts see is the JavaScript of `dom/`, over the table of functions in `host.rs`.

mod boxes;
mod commands;
mod document;
mod files;
mod host;
mod input;
mod messages;
mod page;
mod picture;
mod scripts;
mod tree;

pub use page::open;
