//! Each compiler's command line, and what it leaves behind.

mod cpp;
mod java;
mod rust;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use diorama_native::Language;

use crate::{Source, Toolchain, cache};

/// One run of a compiler.
pub(crate) struct Job<'a> {
    pub toolchain: &'a Toolchain,
    pub source: &'a Source,
    pub sdk: &'a Path,
    /// An empty folder for its output.
    pub work: &'a Path,
}

/// Compiles the SDK whose sources are in `folder`, as far as that can be done ahead.
pub(crate) fn prepare(toolchain: &Toolchain, folder: &Path) -> Result<(), String> {
    match toolchain.language {
        Language::Rust => rust::prepare(toolchain, folder),
        Language::Cpp => Ok(()),
        Language::Java => java::prepare(toolchain, folder),
    }
}

impl Job<'_> {
    pub fn command(&self) -> Command {
        let mut command = self.toolchain.command();
        // From the root, so that messages and panics name files as the project does.
        command.current_dir(&self.source.root);
        match self.toolchain.language {
            Language::Rust => rust::add_options(self, &mut command),
            Language::Cpp => cpp::add_options(self, &mut command),
            Language::Java => java::add_options(self, &mut command),
        }
        command.arg(as_argument(&self.source.path));
        command
    }

    /// The built file, and the files that the compiler read.
    pub fn collect(&self, output: &str) -> Result<(PathBuf, Vec<String>), String> {
        let inputs = match self.toolchain.language {
            Language::Java => return Ok((java::bundle(self)?, self.source.companions())),
            Language::Cpp if self.toolchain.is_msvc() => cpp::shown_includes(output),
            _ => prerequisites(
                &fs::read_to_string(self.rule()).map_err(cache::failed(&self.rule(), "read it"))?,
            ),
        };
        Ok((self.library(), inputs))
    }

    fn library(&self) -> PathBuf {
        self.work.join(format!("{}script{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX))
    }

    /// The compiler's rule for make.
    fn rule(&self) -> PathBuf {
        self.work.join("script.d")
    }
}

/// A relative path that no tool takes for an option, or for a file of options.
fn as_argument(path: &str) -> String {
    if path.is_empty() || path.starts_with(['-', '@']) { format!("./{path}") } else { path.into() }
}

/// Those of a makefile's first rule.
fn prerequisites(rule: &str) -> Vec<String> {
    let rule = rule.replace("\\\r\n", " ").replace("\\\n", " ");
    let (_, list) = rule.lines().next().unwrap_or_default().rsplit_once(": ").unwrap_or_default();
    let list = list.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    list.split(' ')
        .filter(|it| !it.is_empty())
        .map(|it| it.trim_start_matches("./").replace('\0', " "))
        .collect()
}
