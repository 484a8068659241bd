//! Brings models, images and other assets from anywhere on disk into a project, and converts the formats that need it.

mod aseprite;
pub mod assimp;
mod draco;
mod flat;
mod folders;
mod origins;
mod plan;
pub mod quake;
mod references;
pub mod tiled;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use diorama_assets::formats::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS};
use diorama_assets::{
    AssetError, Assets, Converter, Folder, Progress, data::DataKind, decode_image, formats, paths, read_file,
};
use diorama_project::FileError;
pub use folders::Failure;

use crate::plan::Plan;
use crate::references::Gathered;

/// Scripts and shaders, which are copied as they are.
const SOURCE_EXTENSIONS: [&str; 5] = ["luau", "rs", "cpp", "java", "wgsl"];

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
    #[error(
        "Cannot import {}: only glTF, GLB, FBX, OBJ, Collada, STL, PLY and 3DS models, Quake maps, and PNG, JPEG, TGA, BMP, \
         WebP, HDR and EXR images, Tiled maps and tilesets, Aseprite sheets, fonts, WAV, Ogg, MP3 and FLAC sounds, \
         scripts, shaders and Diorama's own assets are supported. A folder comes with all that it holds.",
        .0.display()
    )]
    UnknownFormat(PathBuf),
    #[error("Cannot import {}: {cause}. {}", .file.display(), .cause.advice())]
    BadFile { file: PathBuf, cause: AssetError },
    #[error("Cannot import {}: {cause}.", .file.display())]
    BadMap { file: PathBuf, cause: String },
    #[error("Cannot import {}: {cause}.", .file.display())]
    BadSound { file: PathBuf, cause: String },
    #[error("Cannot import into {0}: name a folder inside the project, such as assets/models.")]
    BadDestination(String),
    #[error("Cannot import {}: it holds the project itself.", .0.display())]
    HoldsProject(PathBuf),
    #[error(transparent)]
    Write(#[from] FileError),
}

/// Whether the file's extension is one that [`import_model`] takes.
pub fn is_importable(path: &Path) -> bool {
    let name = name_of(path);
    formats::is_model(&name)
        || formats::is_image(&name)
        || flat::is_importable(path, &name)
        || quake::is_map(&name)
        || formats::is_sound(&name)
        || SOURCE_EXTENSIONS.contains(&&*formats::extension(&name))
        || DataKind::of_path(&name).is_some()
}

/// Every extension that an importable file may have, for a dialog.
pub fn extensions() -> Vec<&'static str> {
    let lists: [&[&str]; 6] = [
        &MODEL_EXTENSIONS,
        &IMAGE_EXTENSIONS,
        &formats::SOUND_EXTENSIONS,
        &flat::FLAT_EXTENSIONS,
        &SOURCE_EXTENSIONS,
        &[quake::EXTENSION],
    ];
    lists.concat()
}

/// [`Importer::file`] with the project's own converter.
pub fn import_model(source: &Path, project_root: &Path, into: &str) -> Result<Imported, ImportError> {
    let converter = Some(Arc::new(assimp::Assimp::for_project(project_root)) as _);
    Importer { project_root: project_root.into(), converter, progress: Progress::default() }
        .file(source, into)
}

pub struct Importer {
    pub project_root: PathBuf,
    pub converter: Option<Arc<dyn Converter>>,
    /// Counts the files of [`Importer::all`]. Cancelling keeps those that are already in.
    pub progress: Progress,
}

impl Importer {
    /// Copies a model with the files that it refers to, or an image, into the project folder `into`.
    ///
    /// Nothing is overwritten, and nothing is left behind on an error. A file that works where it is, inside
    /// the project, is not copied.
    pub fn file(&self, source: &Path, into: &str) -> Result<Imported, ImportError> {
        if !is_importable(source) {
            return Err(ImportError::UnknownFormat(source.into()));
        }
        self.copy(source, &name_of(source), &self.destination(into)?)
    }

    fn destination(&self, into: &str) -> Result<String, ImportError> {
        let folder = paths::normalize(into).filter(|folder| stays_inside(&self.project_root, folder));
        folder.ok_or_else(|| ImportError::BadDestination(into.into()))
    }

    /// `wanted` is the path from `folder` that the file should get.
    fn copy(&self, source: &Path, wanted: &str, folder: &str) -> Result<Imported, ImportError> {
        if quake::is_map(wanted) {
            return self.map(source, wanted, folder);
        }
        let (root, is_model) = (&self.project_root, formats::is_model(wanted));
        let bad_file = |cause| ImportError::BadFile { file: source.into(), cause };
        let bytes = read_file(source).map_err(bad_file)?;
        if formats::is_image(wanted) {
            decode_image(&bytes).map_err(bad_file)?;
        } else if formats::is_sound(wanted) {
            let bad_sound = |cause| ImportError::BadSound { file: source.into(), cause };
            diorama_audio::check_sound(bytes.clone()).map_err(bad_sound)?;
        }
        let wanted = &diorama_assets::tiled::telling_name(wanted, &bytes);
        let sprites =
            (formats::extension(wanted) == "json").then(|| aseprite::Export::parse(&bytes)).flatten();
        let gathered = Gathered::read(source, bytes, self).map_err(bad_file)?;
        let check = |assets: Assets, path: &str| match is_model {
            true => {
                assets.check_model_until(path, &self.progress).map(|model| model.warnings).map_err(bad_file)
            }
            false => flat::check_map(assets.source(), path).map_err(bad_file),
        };
        if let Some(path) = path_in_project(source, root).filter(|_| sprites.is_none())
            && gathered.all_found(&|file| path_in_project(file, root).is_some())
        {
            let warnings = check(Assets::converting(Folder(root.clone()), self.converter.clone()), &path)?;
            return Ok(Imported { warnings, path, copied: Vec::new() });
        }

        // Two imports at once could choose the same free name.
        static CHOOSING_NAMES: Mutex<()> = Mutex::new(());
        let _turn = CHOOSING_NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let mut plan = Plan::new(root, folder);
        if sprites.is_some() || diorama_assets::tiled::Kind::of_name(wanted).is_some() {
            plan.replace_earlier_copies();
        }
        let placed = match &sprites {
            Some(sprites) => flat::place_aseprite(sprites, source, wanted, &mut plan),
            None => gathered.place(wanted, &mut plan),
        };
        let path = paths::join(folder, &placed.map_err(bad_file)?);
        let warnings = check(Assets::converting(plan.clone(), self.converter.clone()), &path)?;
        Ok(Imported { path, copied: plan.write()?, warnings })
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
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
