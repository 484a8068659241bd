//! JSON as every project file uses it: one layout, errors that name a place, and merge patches.

mod error;
mod layout;
mod patch;

pub(crate) use error::{Fault, MAX_DEPTH};
pub use error::{TextError, message_of, parse};
pub(crate) use layout::{split_fields, write_fields, write_value};
pub use layout::{to_line, to_text, to_value};
pub use patch::{apply_patch, difference, overlay, restrict};

pub type Object = serde_json::Map<String, serde_json::Value>;
