//! Loads compiled scripts and mods, and gives them the C table.
//!
//! Values cross as bytes, in the encoding that `include/diorama.h` gives. What they mean is the caller's business.

#[allow(unsafe_code, reason = "it reads the bytes that C points at")]
pub mod abi;
pub mod bundle;
mod catalog;
mod crashes;
mod host;
mod java;
mod language;
mod library;
mod module;

pub use catalog::{Build, Catalog, Offer};
pub use crashes::{Crash, crashes};
pub use host::Host;
pub use java::jvm_library;
pub use language::Language;
pub use module::{Instance, Module};

/// `diorama.h`
pub const C_HEADER: &str = include_str!("../include/diorama.h");
/// The same tables in Rust, for its SDK.
pub const RUST_TABLES: &str = include_str!("abi.rs");
