//! Finds compilers, holds the SDKs, and builds native scripts into a cache.
//!
//! Nothing here asks whether a source is trusted: building it may run it, so the caller must.

mod cache;
mod compilers;
mod find;
mod java_runtime;
mod languages;
mod messages;
mod process;
mod queue;
mod sdk;
mod sources;

pub use compilers::{Built, Compilers, Outcome, Source};
pub use find::{Choices, Origin, Toolchain};
pub use messages::Message;
pub use queue::Queue;
pub use sdk::Sdk;
pub use sources::{companions, declares_script, is_source};
