//! Diff and three-way merge of scenes, by object and field. Knows no files and no git.
//!
//! `docs/merge-format.md` gives the rules, and the form in which a scene records its conflicts.

mod conflict;
mod diff;
mod edits;
mod fields;
mod listing;
mod show;
mod table;
mod three_way;

use diorama_scene::json::TextError;
use serde::{Deserialize, Serialize};

pub use conflict::{CONFLICTS_SETTING, Conflict, conflicts, resolve};
pub use diff::{Change, Diff, FieldDiff, ObjectDiff, diff, diff_with_prefabs};
pub use edits::{edits_to, revert};
pub use listing::listing;
pub use three_way::{Merged, merge};

/// One of the three versions in a merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Base,
    Ours,
    Theirs,
}

/// An input that is not a valid scene. In a diff, the old version is [`Side::Base`] and the new [`Side::Ours`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("{} version, {error}", match side { Side::Base => "the base", Side::Ours => "our", Side::Theirs => "their" })]
pub struct MergeError {
    pub side: Side,
    pub error: TextError,
}
