//! Settings files that people edit by hand: JSON with comments, checked against a type.
//!
//! A wrong value costs only itself, and a change made by a program keeps the rest of the text as it was.
//! This crate does no I/O.

mod file;
mod key;
mod reading;
mod rewriting;
mod schema;
mod syntax;

pub use file::ConfigFile;
pub use reading::Problem;
pub use schema::{Config, schema_text, shape};
pub use syntax::parse_object;
