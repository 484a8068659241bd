use std::{ffi::OsString, process::Command};

use super::Job;

pub(super) fn add_options(job: &Job<'_>, command: &mut Command) {
    if job.toolchain.is_msvc() {
        command.args(["/nologo", "/std:c++17", "/O2", "/EHsc", "/W3", "/utf-8", "/LD", "/showIncludes"]);
        for (option, path) in
            [("/I", job.sdk), ("/Fe", &job.library()), ("/Fo", &job.work.join("script.obj"))]
        {
            let mut argument = OsString::from(option);
            argument.push(path);
            command.arg(argument);
        }
        return;
    }
    // Hidden symbols keep each library's statics its own. Fused arithmetic would differ between processors.
    command.args([
        "-std=c++17",
        "-O2",
        "-Wall",
        "-pipe",
        "-shared",
        "-fvisibility=hidden",
        "-ffp-contract=off",
    ]);
    command.args(match std::env::consts::OS {
        "windows" => &["-static"][..],
        "macos" => &[],
        _ => &["-fPIC", "-Wl,--no-undefined", "-s"],
    });
    command.args(["-MMD", "-MT", "script", "-MF"]).arg(job.rule());
    command.arg("-isystem").arg(job.sdk).arg("-o").arg(job.library());
}

pub(super) fn shown_includes(output: &str) -> Vec<String> {
    let files = output.lines().filter_map(|line| line.strip_prefix("Note: including file:"));
    files.map(|file| file.trim().to_owned()).collect()
}
