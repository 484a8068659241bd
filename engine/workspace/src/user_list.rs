//! A set of names in a JSON file of the user's.

use std::{collections::BTreeSet, path::Path};

use diorama_commands::Result;
use diorama_project::{FileError, read_text_if_present, write_atomically};
use diorama_scene::json;

pub(crate) fn read(file: &Path) -> Result<BTreeSet<String>> {
    let Some(text) = read_text_if_present(file)? else { return Ok(BTreeSet::new()) };
    Ok(json::parse(&text).map_err(|error| FileError::new(file, format!("{error}: mend or delete it")))?)
}

pub(crate) fn set(file: &Path, name: &str, is_listed: bool) -> Result<()> {
    let mut names = read(file)?;
    let has_changed = if is_listed { names.insert(name.to_owned()) } else { names.remove(name) };
    if has_changed {
        write_atomically(file, json::to_text(&names).as_bytes())?;
    }
    Ok(())
}
