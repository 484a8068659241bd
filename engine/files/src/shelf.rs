//! Where files wait while the step that made them is undone, or the step that deleted them is not.

use std::{
    fs, io,
    path::Path,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use diorama_project::FileError;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::Result;

const FOLDER: &str = ".diorama/shelf";
pub const KEPT_DAYS: u64 = 30;
const LARGEST_READ: u64 = 256 << 10;

pub fn holds(path: &str) -> bool {
    diorama_assets::paths::is_within(path, FOLDER)
}

/// A free place for each of `count` files or folders. What has waited too long is deleted.
pub fn places(root: &Path, count: usize) -> Vec<String> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let oldest = now.saturating_sub(Duration::from_secs(KEPT_DAYS * 24 * 60 * 60)).as_nanos();
    for entry in fs::read_dir(root.join(FOLDER)).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().parse().is_ok_and(|made: u128| made < oldest) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
    (0..count).map(|index| format!("{FOLDER}/{}/{index}", now.as_nanos())).collect()
}

/// [`places`] for files that have just been made. Each place's name notes what its file or folder now holds.
pub fn places_as_they_are(root: &Path, paths: &[String]) -> Vec<String> {
    let noted = |(place, path): (String, &String)| {
        format!("{place}-{}", fingerprint(&root.join(path)).unwrap_or_default())
    };
    places(root, paths.len()).into_iter().zip(paths).map(noted).collect()
}

/// Whether the file or folder differs from what [`places_as_they_are`] noted.
pub fn has_changed(root: &Path, path: &str, place: &str) -> bool {
    let noted = place.rsplit_once('-').map(|(_, noted)| noted).filter(|noted| !noted.is_empty());
    noted.and_then(|noted| Some(fingerprint(&root.join(path))? != noted)).unwrap_or(false)
}

/// Of a file, or all in a folder. A large file is known by its length and time, which take no reading.
fn fingerprint(path: &Path) -> Option<String> {
    let mut hasher = Xxh3::new();
    for entry in WalkDir::new(path).follow_root_links(false).sort_by_file_name() {
        let entry = entry.ok()?;
        let about = entry.metadata().ok()?;
        hasher.update(entry.path().strip_prefix(path).ok()?.as_os_str().as_encoded_bytes());
        if about.is_file() && about.len() > LARGEST_READ {
            let written = about.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            hasher.update(format!("{} {}", about.len(), written.as_nanos()).as_bytes());
        } else if about.is_file() {
            hasher.update(&fs::read(entry.path()).ok()?);
        }
    }
    Some(format!("{:x}", hasher.digest()))
}

/// Gives a file, or all in a folder, a second name at `place`, which takes no room where the disk has links.
pub fn keep(root: &Path, path: &str, place: &str) -> Result<()> {
    let mut pending = vec![(root.join(path), root.join(place))];
    let mut keep_all = || -> io::Result<()> {
        fs::create_dir_all(root.join(diorama_assets::paths::folder_of(place)))?;
        while let Some((from, to)) = pending.pop() {
            if !from.symlink_metadata()?.is_dir() {
                fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))?;
                continue;
            }
            fs::create_dir(&to)?;
            for entry in fs::read_dir(&from)? {
                let name = entry?.file_name();
                pending.push((from.join(&name), to.join(&name)));
            }
        }
        Ok(())
    };
    keep_all().map_err(|error| FileError::io(path, "keep a copy of it for undo", &error))
}
