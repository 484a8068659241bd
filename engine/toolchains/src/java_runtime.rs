//! The Java runtime of an export, cut down to the modules that its scripts use.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use diorama_native::{Language, bundle};

use crate::{Compilers, cache, process};

impl Compilers {
    /// Each file of a runtime for these builds, as its path in the runtime and its place in the cache.
    pub fn java_runtime(&self, builds: &[&Path]) -> Result<Vec<(String, PathBuf)>, String> {
        let (jdk, parent) = (self.toolchain(Language::Java)?, self.cache.join("java"));
        let tool = |name| {
            let mut command = Command::new(jdk.program.with_file_name(name));
            command.arg("-J-XX:TieredStopAtLevel=1");
            command
        };

        let work = cache::workshop(&parent)?;
        let mut jdeps = tool("jdeps");
        jdeps.args(["--print-module-deps", "--ignore-missing-deps"]);
        for (number, file) in builds.iter().enumerate() {
            let bytes = fs::read(file).map_err(cache::failed(file, "read it"))?;
            let classes = bundle::read(&bytes).ok_or_else(|| format!("{} is damaged", file.display()))?;
            for (index, (_, class)) in classes.iter().enumerate().filter(|it| !it.1.0.starts_with("diorama."))
            {
                let copy = work.path().join(format!("{number}-{index}.class"));
                fs::write(&copy, class).map_err(cache::failed(&copy, "write it"))?;
            }
        }
        jdeps.arg(work.path());
        let printed = process::output(jdeps)?;
        let modules = printed.lines().rfind(|line| line.starts_with("java.")).unwrap_or("java.base");

        let key = cache::key([&jdk.identity(), modules]);
        let runtime = cache::folder(&parent, &key, &self.preparing[Language::Java as usize], |folder| {
            let link = |strip| {
                let mut jlink = tool("jlink");
                jlink.args(["--no-header-files", "--no-man-pages", "--strip-native-commands", strip]);
                jlink.args(["--add-modules", modules, "--output"]).arg(folder);
                process::output(jlink).map(drop).inspect_err(|_| drop(fs::remove_dir_all(folder)))
            };
            // Stripping the libraries too needs objcopy.
            link("--strip-debug").or_else(|_| link("--strip-java-debug-attributes"))
        })?;
        Ok(cache::files_under(&runtime).into_iter().map(|path| (path.clone(), runtime.join(path))).collect())
    }
}
