//! Writes a scene, its assets and the runtime into a folder that plays on its own, or a scene as GLB.

mod archive;
mod compiled;
mod contents;
mod destination;
mod generated;
mod glb;
mod icon;
mod packing;
mod runtime;
mod scripted;
mod work_folder;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use diorama_assets::{Assets, CONVERTED_SUFFIX, Folder, Progress, Source};
use diorama_game::pack::{
    self, ASSETS_FOLDER, DATA_FOLDER, ICON_FILE, MANIFEST_FILE, Manifest, PACK_FILE, SCENE_FILE,
};
use diorama_project::{Bindings, FileError, WindowSettings, write_atomically};
use diorama_scene::{Scene, json, text};

pub use crate::archive::is_archive;
pub use crate::compiled::Compiler;
use crate::destination::Destination;
pub use crate::generated::merged_glb;
pub use crate::glb::{Glb, export_glb, export_glb_until};
use crate::packing::Packer;
pub use crate::packing::Part;
use crate::runtime::Runtime;
use crate::work_folder::WorkFolder;

const NOTICES_FILE: &str = "third-party-notices.txt";

pub struct Export<'a> {
    /// The game's title. Its executable is named after it.
    pub name: &'a str,
    /// The game's own. It may be empty.
    pub version: &'a str,
    /// An image of the project.
    pub icon: Option<&'a str>,
    pub window: WindowSettings,
    pub input: &'a Bindings,
    pub scene: &'a Scene,
    /// The scene's path in the project.
    pub scene_path: &'a str,
    /// The whole text of other scenes and prefabs, by path, in place of their files.
    pub unsaved: &'a BTreeMap<String, String>,
    /// Sorted. Scripts may name any of them.
    pub project_files: &'a [String],
    pub assets: &'a Assets,
    pub project_root: &'a Path,
    /// A folder, or a file whose name ends in `.zip`.
    pub out: &'a Path,
    /// By default, the `diorama-runtime` beside the running program.
    pub runtime: Option<&'a Path>,
    /// Counts the project's files as they are written.
    pub progress: &'a Progress,
    /// For scripts in Rust, C++ and Java.
    pub compiler: Option<&'a dyn Compiler>,
    /// Whether the game loads its players' mods.
    pub allows_mods: bool,
}

#[derive(Clone, Debug)]
pub struct Exported {
    /// Absolute. In an archive, it is the archive's path and then its own name.
    pub executable: PathBuf,
    /// What the runtime is for: `linux`, `windows` or `macos`.
    pub system: &'static str,
    pub files: usize,
    pub bytes: u64,
    /// The runtime and all that the game holds, the largest first.
    pub parts: Vec<Part>,
    /// How many files of the pack were as in the previous one, and were not compressed again.
    pub reused: usize,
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
    #[error("the icon {path} cannot be used: {cause}. Choose another, or none")]
    Icon { path: String, cause: String },
    #[error("{0}")]
    Native(String),
    #[error("the export was cancelled")]
    Cancelled,
    #[error(transparent)]
    File(#[from] FileError),
}

/// What an export needs before it writes anything.
struct Ready {
    runtime: Runtime,
    icon: Option<Vec<u8>>,
    builds: Vec<(String, PathBuf)>,
}

fn get_ready(export: &Export<'_>, needs_pages: bool, scripts: &[String]) -> Result<Ready, Vec<ExportError>> {
    let conflicts = diorama_merge::conflicts(export.scene).into_iter().take(1);
    let mut errors: Vec<_> = conflicts.map(|conflict| ExportError::OpenConflicts(conflict.title)).collect();
    let runtime = Runtime::find(export.runtime, needs_pages).map_err(|error| errors.push(error)).ok();
    let icon = export.icon.map(|path| icon::convert(&Folder(export.project_root.to_owned()), path));
    let icon = icon.transpose().map_err(|error| errors.push(error)).ok().flatten();
    errors.extend(match (is_archive(export.out), &runtime) {
        (true, _) => archive::check(export.out).err(),
        (false, Some(runtime)) => destination::check(export.out, &runtime.executable_name(export.name)).err(),
        (false, None) => None,
    });
    errors.extend(runtime.as_ref().and_then(|it| compiled::check_system(scripts, it).err()));
    runtime
        .filter(|_| errors.is_empty())
        .map(|runtime| Ready { runtime, icon, builds: Vec::new() })
        .ok_or(errors)
}

/// All that would stop the export, as far as can be told without writing.
pub fn obstacles(export: &Export<'_>) -> Vec<ExportError> {
    get_ready(export, false, &compiled::attached(export)).err().unwrap_or_default()
}

/// Writes the game into `out`, replacing a previous export there and leaving everything else alone.
pub fn export_game(export: &Export<'_>) -> Result<Exported, ExportError> {
    let mut warnings = Vec::new();
    let mut files = contents::files_in_use(export, &mut warnings);
    let scripts = compiled::take_scripts(export, &mut files);
    let needs_pages = files.iter().any(|(path, _)| path.to_lowercase().ends_with(".html"));
    let mut ready = get_ready(export, needs_pages, &scripts).map_err(|mut errors| errors.remove(0))?;
    ready.builds = compiled::build(export, &scripts)?;
    let executable = ready.runtime.executable_name(export.name);

    let mut exported = if is_archive(export.out) {
        let work = WorkFolder::inside(export.out.parent().unwrap_or(export.out))?;
        let staging = work.staging();
        let exported = write_game(export, ready, files, &staging)?;
        Exported { files: 1, bytes: archive::write(&staging, export.out, export.progress)?, ..exported }
    } else {
        let destination = Destination::prepare(export.out, &executable)?;
        let exported = write_game(export, ready, files, &destination.staging())?;
        destination.commit()?;
        exported
    };
    let out = fs::canonicalize(export.out).map_err(|error| FileError::io(export.out, "find it", &error))?;
    exported.executable = out.join(executable);
    exported.warnings.splice(..0, warnings);
    Ok(exported)
}

fn write_game(
    export: &Export<'_>,
    Ready { runtime, icon, builds }: Ready,
    files: BTreeSet<(String, bool)>,
    staging: &Path,
) -> Result<Exported, ExportError> {
    let (executable, data) = (runtime.executable_name(export.name), staging.join(DATA_FOLDER));
    let mut manifest = Manifest::new(export.name, &executable);
    (manifest.window, manifest.input) = (export.window, export.input.clone());
    manifest.pixels_per_unit = Some(export.assets.pixels_per_unit() as u32);
    (manifest.scene, manifest.game_version) = (export.scene_path.into(), export.version.into());
    // What has to be a file of its own lies beside the pack.
    let write = |path: &str, contents: &[u8]| write_atomically(&data.join(path), contents);
    manifest.add_file(NOTICES_FILE, runtime.notices());
    write(NOTICES_FILE, runtime.notices())?;
    compiled::write(&builds, &data, &mut manifest)?;
    manifest.allows_mods = export.allows_mods;

    let mut warnings = Vec::new();
    let mut packer = Packer::create(&data.join(PACK_FILE), &export.out.join(DATA_FOLDER).join(PACK_FILE))?;
    packer.add(SCENE_FILE.into(), text::write_flattened(export.scene).into_bytes())?;
    icon.into_iter().try_for_each(|png| packer.add(ICON_FILE.into(), png))?;
    let project = Folder(export.project_root.to_owned());
    export.progress.expect(files.len());
    for (path, is_converted) in files {
        if export.progress.is_cancelled() {
            return Err(ExportError::Cancelled);
        }
        let contents = match export.unsaved.get(&path) {
            Some(text) => Ok(text.clone().into_bytes()),
            None if is_converted => export.assets.converted(&path),
            None => project.read(&path),
        };
        match contents {
            Ok(contents) => {
                let suffix = if is_converted { CONVERTED_SUFFIX } else { "" };
                packer.add(format!("{ASSETS_FOLDER}/{path}{suffix}"), contents)?;
            }
            Err(error) => warnings.push(format!("{path} is left out: {error}. {}", error.advice())),
        }
        export.progress.advance();
    }
    let (mut parts, reused) = packer.finish()?;
    let checksum = pack::checksum_of(&data.join(PACK_FILE));
    manifest
        .files
        .insert(PACK_FILE.into(), checksum.map_err(|error| FileError::io(&data, "read it", &error))?);
    write(MANIFEST_FILE, json::to_text(&manifest).as_bytes())?;
    runtime.write(&staging.join(&executable))?;
    if export.progress.is_cancelled() {
        return Err(ExportError::Cancelled);
    }

    for part in &mut parts {
        part.path = part.path.strip_prefix(&format!("{ASSETS_FOLDER}/")).unwrap_or(&part.path).to_owned();
    }
    let (written, mut bytes) = (destination::files_under(staging)?, 0);
    for path in &written {
        let size = fs::metadata(staging.join(path)).map_or(0, |file| file.len());
        bytes += size;
        parts.extend((!path.ends_with(PACK_FILE)).then(|| Part {
            path: path.clone(),
            bytes: size,
            packed_bytes: size,
        }));
    }
    parts.sort_by_key(|part| std::cmp::Reverse(part.packed_bytes));
    let (executable, system) = (executable.into(), runtime.system());
    Ok(Exported { executable, system, files: written.len(), bytes, parts, reused, warnings })
}
