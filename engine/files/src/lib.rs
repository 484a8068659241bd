//! The project's files: listing them, finding who uses them, and moving them without breaking anything.
//!
//! It knows files, and no open document or history: `workspace` adds those.

mod batch;
mod listing;
mod moves;
pub mod references;
mod relink;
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

/// Moves files and folders, with their import settings and bulk data, to the system's trash.
pub fn trash(project: &Project, paths: &[String]) -> Result<()> {
    let settings = paths.iter().map(|path| diorama_assets::settings::path_for(path));
    let scenes = paths.iter().filter(|path| diorama_project::is_scene_or_prefab(path));
    let settings = settings.chain(scenes.map(|path| diorama_scene::bulk::folder_of(path)));
    let files = paths.iter().cloned().chain(settings).map(|path| project.root().join(path));
    trash::delete_all(files.filter(|file| file.symlink_metadata().is_ok()))
        .map_err(|error| FileError::new(paths.join(", "), format!("cannot move it to the trash: {error}")))
}
