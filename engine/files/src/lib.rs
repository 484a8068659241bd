//! The project's files: listing them, finding who uses them, and moving them without breaking anything.
//!
//! It knows files, and no open document or history: `workspace` adds those.

mod batch;
mod listing;
mod moves;
pub mod references;
mod relink;
mod rust_modules;
pub mod shelf;
mod strings;
mod usage;

pub use batch::Batch;
use diorama_project::{FileError, Project};
pub use listing::{Entry, Kind, Listing};
pub use moves::Moves;
pub use strings::named_in;
pub use usage::{Broken, Usage, Use};

pub type Result<T> = std::result::Result<T, FileError>;

/// The import settings and bulk data that exist for these files, and go wherever they go.
pub fn companions(project: &Project, paths: &[String]) -> Vec<String> {
    let settings = paths.iter().map(|path| diorama_assets::settings::path_for(path));
    let scenes = paths.iter().filter(|path| diorama_project::is_scene_or_prefab(path));
    let all = settings.chain(scenes.map(|path| diorama_scene::bulk::folder_of(path)));
    all.filter(|path| project.root().join(path).exists()).collect()
}

/// Moves files and folders, with their [`companions`], to the system's trash.
pub fn trash(project: &Project, paths: &[String]) -> Result<()> {
    let files = paths.iter().cloned().chain(companions(project, paths)).map(|path| project.root().join(path));
    trash::delete_all(files.filter(|file| file.symlink_metadata().is_ok()))
        .map_err(|error| FileError::new(paths.join(", "), format!("cannot move it to the trash: {error}")))
}
