//! Brings models and images from anywhere on disk into a project.

mod plan;
mod references;

use std::path::{Path, PathBuf};

use diorama_assets::{AssetError, Assets, decode_image, paths, read_file};
use diorama_project::{FileError, write_atomically};

use crate::plan::Plan;

pub const MODEL_EXTENSIONS: [&str; 2] = ["glb", "gltf"];
pub const IMAGE_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

/// What an import did. Paths are relative to the project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    pub path: String,
    /// The files that were written; those that the project already had are left out.
    pub copied: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("Cannot import {}: only glTF, GLB, PNG and JPEG files are supported.", .0.display())]
    UnknownFormat(PathBuf),
    #[error("Cannot import {}: {cause}. {}", .file.display(), .cause.advice())]
    BadFile { file: PathBuf, cause: AssetError },
    #[error("Cannot import into {0}: name a folder inside the project, such as assets/models.")]
    BadDestination(String),
    #[error(transparent)]
    Write(#[from] FileError),
}

/// Whether the file's extension is one that [`import_model`] takes.
pub fn is_importable(path: &Path) -> bool {
    has_extension(path, &MODEL_EXTENSIONS) || has_extension(path, &IMAGE_EXTENSIONS)
}

/// Copies a model with the files that it refers to, or an image, into the project folder `into`.
///
/// Nothing is overwritten, and nothing is left behind on an error. A file that works where it is, inside
/// the project, is not copied.
pub fn import_model(source: &Path, project_root: &Path, into: &str) -> Result<Imported, ImportError> {
    let bad_file = |cause| ImportError::BadFile { file: source.into(), cause };
    if !is_importable(source) {
        return Err(ImportError::UnknownFormat(source.into()));
    }
    let folder = paths::normalize(into).filter(|folder| stays_inside(project_root, folder));
    let folder = folder.ok_or_else(|| ImportError::BadDestination(into.into()))?;
    let bytes = read_file(source).map_err(bad_file)?;
    let is_model = has_extension(source, &MODEL_EXTENSIONS);
    let references =
        if is_model { references::read(source, &bytes) } else { decode_image(&bytes).map(|_| vec![]) };
    let references = references.map_err(bad_file)?;
    let check = |assets: Assets, path: &str| {
        if is_model {
            assets.check_model(path).map(|model| model.warnings).map_err(bad_file)
        } else {
            Ok(vec![])
        }
    };

    if let Some(path) = path_in_project(source, project_root)
        && references
            .iter()
            .flat_map(|found| &found.file)
            .all(|file| path_in_project(file, project_root).is_some())
    {
        return Ok(Imported { warnings: check(Assets::new(project_root), &path)?, path, copied: Vec::new() });
    }

    let mut plan = Plan::new(project_root, &folder);
    let bytes = references::place(references, bytes, &mut plan).map_err(bad_file)?;
    let path = plan.add(&source.file_name().unwrap_or_default().to_string_lossy(), Some(bytes));
    let path = plan.project_path(&path);
    let warnings = check(Assets::with_source(plan.clone()), &path)?;
    Ok(Imported { path, copied: write(&plan, project_root)?, warnings })
}

/// The model is last in the plan, so whoever sees it appear finds its other files in place.
fn write(plan: &Plan, project_root: &Path) -> Result<Vec<String>, FileError> {
    let mut copied = Vec::<String>::new();
    for (path, bytes) in plan.new_files() {
        if let Err(error) = write_atomically(&project_root.join(path), bytes) {
            for path in copied {
                // The write's error is the one to report.
                _ = std::fs::remove_file(project_root.join(path));
            }
            return Err(error);
        }
        copied.push(path.into());
    }
    Ok(copied)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn path_in_project(file: &Path, project_root: &Path) -> Option<String> {
    let file = file.canonicalize().ok()?;
    paths::normalize(file.strip_prefix(project_root.join(".").canonicalize().ok()?).ok()?.to_str()?)
}

/// False where a symbolic link would take `folder` out of the project.
fn stays_inside(project_root: &Path, folder: &str) -> bool {
    let mut ancestors = Path::new(folder).ancestors().map(|ancestor| project_root.join(ancestor));
    ancestors.find(|path| path.exists()).is_none_or(|path| path_in_project(&path, project_root).is_some())
}
