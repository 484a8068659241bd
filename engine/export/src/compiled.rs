//! Scripts in Rust, C++ and Java. A game gets their builds, and none of their sources.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use diorama_components::Scripts;
use diorama_game::pack::{self, Manifest, NATIVE_FOLDER};
use diorama_native::Language;
use diorama_project::FileError;

use crate::{Export, ExportError, runtime::Runtime};

/// What builds a project's native scripts.
pub trait Compiler {
    /// Other sources are only parts of scripts.
    fn is_script(&self, path: &str) -> bool;

    /// All that a game needs to run them: each file's path in its native folder, and where it is now.
    fn compile(&self, scripts: &[String]) -> Result<Vec<(String, PathBuf)>, String>;
}

/// Those that the first scene runs, which are known without reading any file.
pub(crate) fn attached(export: &Export<'_>) -> Vec<String> {
    let all = export.scene.iter::<Scripts>().flat_map(|(_, scripts)| scripts.attached.values());
    let native = all.map(|it| it.source.as_str()).filter(|path| Language::of(path).is_some());
    native.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

/// Takes every source out of `files`, and gives those that are scripts.
pub(crate) fn take_scripts(export: &Export<'_>, files: &mut BTreeSet<(String, bool)>) -> Vec<String> {
    let sources = files.extract_if(.., |(path, _)| diorama_toolchains::is_source(path)).map(|(path, _)| path);
    let named = sources.filter(|path| export.compiler.is_some_and(|compiler| compiler.is_script(path)));
    named.chain(attached(export)).collect::<BTreeSet<_>>().into_iter().collect()
}

pub(crate) fn check_system(scripts: &[String], runtime: &Runtime) -> Result<(), ExportError> {
    if scripts.is_empty() || runtime.is_for_this_machine() {
        return Ok(());
    }
    Err(ExportError::Native(format!(
        "the runtime is for another system, and these scripts can be compiled only for {} on {}: {}. Export there",
        std::env::consts::OS,
        std::env::consts::ARCH,
        scripts.join(", "),
    )))
}

pub(crate) fn build(export: &Export<'_>, scripts: &[String]) -> Result<Vec<(String, PathBuf)>, ExportError> {
    let outcome = match export.compiler {
        _ if scripts.is_empty() => Ok(Vec::new()),
        Some(compiler) => compiler.compile(scripts),
        None => Err(format!("{} cannot be compiled here", scripts.join(", "))),
    };
    outcome.map_err(|cause| {
        if export.progress.is_cancelled() { ExportError::Cancelled } else { ExportError::Native(cause) }
    })
}

/// Copies them into the game's data folder.
pub(crate) fn write(
    builds: &[(String, PathBuf)],
    data: &Path,
    manifest: &mut Manifest,
) -> Result<(), FileError> {
    for (path, file) in builds {
        let name = format!("{NATIVE_FOLDER}/{path}");
        let copy = data.join(&name);
        let copied = fs::create_dir_all(copy.parent().unwrap_or(data)).and_then(|()| fs::copy(file, &copy));
        let checksum = copied.and_then(|_| pack::checksum_of(&copy));
        manifest.files.insert(name, checksum.map_err(|error| FileError::io(&copy, "write it", &error))?);
    }
    Ok(())
}
