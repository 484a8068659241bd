//! Compiles the scripts of an export, on the export's own thread.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use diorama_assets::Progress;
use diorama_native::{Catalog, Language};
use diorama_project::Project;
use diorama_toolchains::{Compilers, Message};

use super::{UNTRUSTED, source_of};
use crate::Workspace;

pub(crate) struct ExportCompiler {
    project: Project,
    scripts: BTreeSet<String>,
    /// `None` if the project is not trusted.
    compilers: Option<Arc<Compilers>>,
    progress: Progress,
}

impl Workspace {
    pub(crate) fn export_compiler(&mut self, progress: Progress) -> ExportCompiler {
        self.files = None;
        self.find_native_scripts();
        ExportCompiler {
            project: self.project.clone(),
            scripts: self.native.scripts.keys().cloned().collect(),
            compilers: self.native.is_trusted().then(|| self.native.compilers()),
            progress,
        }
    }
}

impl diorama_export::Compiler for ExportCompiler {
    fn is_script(&self, path: &str) -> bool {
        self.scripts.contains(path)
    }

    fn compile(&self, scripts: &[String]) -> Result<Vec<(String, PathBuf)>, String> {
        let compilers =
            self.compilers.as_ref().ok_or_else(|| format!("{}: {UNTRUSTED}", scripts.join(", ")))?;
        let (mut files, mut java) = (Vec::new(), Vec::new());
        for (path, language) in scripts.iter().filter_map(|path| Some((path, Language::of(path)?))) {
            let outcome = compilers.build(&source_of(&self.project, path), &|| self.progress.is_cancelled());
            let errors = |all: Vec<Message>| {
                all.iter().filter(|it| it.is_error).map(Message::to_string).collect::<Vec<_>>().join("\n")
            };
            let file = outcome.map_err(errors)?.build.file;
            java.extend((language == Language::Java).then(|| file.clone()));
            files.push((Catalog::exported_path(path, language), file));
        }
        if !java.is_empty() {
            let runtime = compilers.java_runtime(&java.iter().map(PathBuf::as_path).collect::<Vec<_>>());
            let runtime =
                runtime.map_err(|cause| format!("the game's Java runtime cannot be made: {cause}"))?;
            files.extend(
                runtime.into_iter().map(|(path, file)| (format!("{}/{path}", Catalog::JAVA_FOLDER), file)),
            );
        }
        Ok(files)
    }
}
