//! The text format of scenes and prefabs. `docs/formats.md` specifies it.

mod lines;
mod outline;
mod read;
mod saved;
mod write;

pub use outline::Outline;
pub(crate) use outline::check_setting;
pub(crate) use read::insert_objects;
pub use read::{read_object, read_scene};
pub use saved::{SavedText, write_scene_to};
pub(crate) use write::{body_text, objects_text};
pub use write::{object_text, write_flattened, write_outline, write_scene, write_whole};

pub const FORMAT: &str = "diorama-scene";
pub const VERSION: u64 = 1;

/// How many JSON objects enclose a scene's object, and a component.
const OBJECT_DEPTH: usize = 2;
pub(crate) const COMPONENT_DEPTH: usize = 3;
