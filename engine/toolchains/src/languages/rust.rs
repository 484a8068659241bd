use std::{ffi::OsString, path::Path, process::Command};

use super::Job;
use crate::{Toolchain, process};

const OPTIONS: [&str; 2] = ["--edition=2024", "-Copt-level=2"];

pub(super) fn prepare(toolchain: &Toolchain, folder: &Path) -> Result<(), String> {
    let derive =
        ["derive/lib.rs", "--crate-name=diorama_derive", "--crate-type=proc-macro", "--extern=proc_macro"];
    let library = ["src/lib.rs", "--crate-name=diorama", "--crate-type=rlib", "--extern=diorama_derive"];
    for (arguments, options) in [(derive, &OPTIONS[..1]), (library, &OPTIONS[..])] {
        let mut command = toolchain.command();
        command.current_dir(folder).args(options).args(arguments).args(["-L.", "-Cstrip=debuginfo"]);
        process::output(command)?;
    }
    Ok(())
}

pub(super) fn add_options(job: &Job<'_>, command: &mut Command) {
    let mut search = OsString::from("all=");
    search.push(job.sdk);
    command.args(OPTIONS).args(["--crate-name=script", "--crate-type=cdylib", "-Cstrip=symbols"]);
    command.args(["--error-format=short", "--emit=link,dep-info", "--extern=diorama", "-L"]).arg(search);
    command.arg("--out-dir").arg(job.work);
}
