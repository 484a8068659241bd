use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use diorama_native::bundle;

use super::{Job, as_argument};
use crate::{Toolchain, cache, process};

/// The first three make the compiler's own JVM start sooner.
const OPTIONS: [&str; 8] = [
    "-J-XX:TieredStopAtLevel=1",
    "-J-XX:+UseSerialGC",
    "-J-XX:-UsePerfData",
    "-J-Duser.language=en",
    "-J-Dfile.encoding=UTF-8",
    "-proc:none",
    "-encoding",
    "UTF-8",
];
const CLASSES: &str = "classes";

pub(super) fn prepare(toolchain: &Toolchain, folder: &Path) -> Result<(), String> {
    let mut command = toolchain.command();
    command
        .current_dir(folder)
        .args(OPTIONS)
        .args(["-cp", CLASSES, "-d", CLASSES])
        .args(cache::files_under(folder));
    process::output(command).map(drop)
}

pub(super) fn add_options(job: &Job<'_>, command: &mut Command) {
    command.args(OPTIONS).arg("-cp").arg(job.sdk.join(CLASSES)).arg("-d").arg(job.work.join(CLASSES));
    command.arg("-sourcepath").arg(as_argument(job.source.folder()));
}

/// Joins the script's classes and the SDK's into one file.
pub(super) fn bundle(job: &Job<'_>) -> Result<PathBuf, String> {
    let mut classes = Vec::new();
    for folder in [job.sdk.join(CLASSES), job.work.join(CLASSES)] {
        for file in cache::files_under(&folder) {
            let bytes =
                fs::read(folder.join(&file)).map_err(cache::failed(&folder.join(&file), "read it"))?;
            classes.push((file.trim_end_matches(".class").replace('/', "."), bytes));
        }
    }
    let (file, bytes) =
        (job.work.join("bundle"), bundle::write(classes.iter().map(|it| (&it.0[..], &it.1[..]))));
    fs::write(&file, bytes).map_err(cache::failed(&file, "write it")).map(|()| file)
}
