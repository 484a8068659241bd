//! Writes a scene, its assets and the runtime into a folder that plays on its own, or a scene as GLB.

mod contents;
mod destination;
mod generated;
mod glb;
mod runtime;
mod scripted;

use std::{
    fs,
    path::{Path, PathBuf},
};

use diorama_assets::{Assets, CONVERTED_SUFFIX, Folder, Progress, Source};
use diorama_game::pack::{self, ASSETS_FOLDER, DATA_FOLDER, MANIFEST_FILE, Manifest, SCENE_FILE};
use diorama_project::{Bindings, FileError, WindowSettings, write_atomically};
use diorama_scene::{Scene, json, text};

use crate::destination::Destination;
pub use crate::generated::merged_glb;
pub use crate::glb::{Glb, export_glb};

pub struct Export<'a> {
    /// The game's title. Its executable is named after it.
    pub name: &'a str,
    pub window: WindowSettings,
    pub input: &'a Bindings,
    pub scene: &'a Scene,
    /// The scene's path in the project.
    pub scene_path: &'a str,
    /// Sorted. Scripts may name any of them.
    pub project_files: &'a [String],
    pub assets: &'a Assets,
    pub project_root: &'a Path,
    pub out: &'a Path,
    /// By default, the `diorama-runtime` beside the running program.
    pub runtime: Option<&'a Path>,
    /// Counts the project's files as they are written.
    pub progress: &'a Progress,
}

#[derive(Clone, Debug)]
pub struct Exported {
    /// Absolute.
    pub executable: PathBuf,
    pub files: usize,
    pub bytes: u64,
    pub warnings: Vec<String>,
}

/// Why there is no new export. A previous one is then as it was.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(
        "there is no game runtime at {}: build it with `cargo build -p diorama-runtime` (add --release for a release editor), or name one with --runtime",
        .0.display()
    )]
    NoRuntime(PathBuf),
    #[error("{} is not a Diorama runtime: name the diorama-runtime that came with this editor", .0.display())]
    NotARuntime(PathBuf),
    #[error(
        "{} plays packs of version {version}, and this editor writes version {}: use the diorama-runtime that came with this editor",
        path.display(),
        pack::VERSION
    )]
    OtherVersion { path: PathBuf, version: u32 },
    #[error("{} is in the way, and no export made it: move it, or export to another folder", .0.display())]
    InTheWay(PathBuf),
    #[error("the scene has open merge conflicts, such as \"{0}\": resolve them first")]
    OpenConflicts(String),
    #[error("the export was cancelled")]
    Cancelled,
    #[error(transparent)]
    File(#[from] FileError),
}

/// Writes the game into `out`, replacing a previous export there and leaving everything else alone.
pub fn export_game(export: &Export<'_>) -> Result<Exported, ExportError> {
    if let Some(conflict) = diorama_merge::conflicts(export.scene).into_iter().next() {
        return Err(ExportError::OpenConflicts(conflict.title));
    }
    let runtime = runtime::find(export.runtime)?;
    let executable = runtime::executable_name(export.name, &runtime);
    let destination = Destination::prepare(export.out, &executable)?;
    let staging = destination.staging();

    let mut warnings = Vec::new();
    let mut bytes = runtime::copy(&runtime, &staging.join(&executable))?;
    let mut write = |path: &str, contents: &[u8]| {
        bytes += contents.len() as u64;
        write_atomically(&staging.join(DATA_FOLDER).join(path), contents)
    };

    let mut manifest = Manifest::new(export.name, &executable);
    (manifest.window, manifest.input) = (export.window, export.input.clone());
    manifest.pixels_per_unit = Some(export.assets.pixels_per_unit() as u32);
    manifest.scene = export.scene_path.into();
    let scene = text::write_flattened(export.scene);
    manifest.add_file(SCENE_FILE, scene.as_bytes());
    write(SCENE_FILE, scene.as_bytes())?;

    let project = Folder(export.project_root.to_owned());
    let files = contents::files_in_use(export.scene, export.assets, export.project_files, &mut warnings);
    export.progress.expect(files.len());
    for (path, is_converted) in files {
        if export.progress.is_cancelled() {
            return Err(ExportError::Cancelled);
        }
        match if is_converted { export.assets.converted(&path) } else { project.read(&path) } {
            Ok(contents) => {
                let path =
                    format!("{ASSETS_FOLDER}/{path}{}", if is_converted { CONVERTED_SUFFIX } else { "" });
                manifest.add_file(&path, &contents);
                write(&path, &contents)?;
            }
            Err(error) => warnings.push(format!("{path} is left out: {error}. {}", error.advice())),
        }
        export.progress.advance();
    }
    write(MANIFEST_FILE, json::to_text(&manifest).as_bytes())?;

    let folder =
        fs::canonicalize(export.out).map_err(|error| FileError::io(export.out, "find it", &error))?;
    destination.commit()?;
    Ok(Exported { executable: folder.join(executable), files: manifest.files.len() + 2, bytes, warnings })
}
