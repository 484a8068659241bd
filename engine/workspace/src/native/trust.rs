//! The folders whose native code the user lets run. The list is the user's, so that no project can put itself on it.

use std::path::Path;

use diorama_commands::Result;
use diorama_project::FileError;

use crate::user_list;

const FILE: &str = "trusted.json";

/// `place` is a project or a mod, with links resolved. A list that cannot be read trusts nothing.
pub(crate) fn is_trusted(user_folder: &Path, place: &Path) -> bool {
    let places = user_list::read(&user_folder.join(FILE)).unwrap_or_default();
    place.to_str().is_some_and(|place| places.contains(place))
}

pub(crate) fn set(user_folder: &Path, place: &Path, is_trusted: bool) -> Result<()> {
    let text = place.to_str();
    let text = text.ok_or_else(|| {
        FileError::new(place, "its path is not Unicode, so it cannot be noted: use --trust")
    })?;
    user_list::set(&user_folder.join(FILE), text, is_trusted)
}
