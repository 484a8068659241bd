//! Copy-on-write containers: cloning one shares its pages, and a write copies only the page it touches.

mod column;
mod id_index;
mod paged;
mod siblings;

pub(crate) use column::{Column, Columns, TypedColumn};
pub(crate) use id_index::IdIndex;
pub(crate) use paged::Paged;
pub(crate) use siblings::Siblings;
