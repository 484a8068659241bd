//! The object tree, its components, the edits that change it, and its text format.
//!
//! This crate knows no files and no concrete component but [`Transform`].

pub mod bulk;
mod change;
mod edit;
mod error;
mod field;
mod id;
pub mod json;
mod order;
mod prefab;
mod record;
mod registry;
mod storage;
pub mod text;
mod transform;
mod tree;
mod values;

pub use change::{Change, ChangeCursor, ChangeKind};
pub use edit::Edit;
pub use error::SceneError;
pub use field::{Choice, Field, FieldKind, Reference, suggest};
pub use id::{Handle, ObjectId, ObjectPath};
pub use order::OrderKey;
pub use prefab::{Extract, Link, Origin, Override, PrefabSource, ROOT_SETTING};
pub use record::{Body, Record};
pub use registry::{Component, ComponentId, ComponentInfo, ComponentType, ComponentValue, Registry, Space};
pub use transform::{Transform, degrees_from_rotation, rotation_from_degrees};
pub use tree::{MAX_OBJECTS, Scene};
pub use values::{AssetRef, Color, ObjectRef};
