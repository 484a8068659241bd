//! Importing several files and folders, where one failure does not stop the rest.

use std::fs;
use std::path::{Path, PathBuf};

use diorama_assets::{formats, paths, settings};
use diorama_project::SETTINGS_FILE;

use crate::{ImportError, Imported, Importer, is_importable, name_of, path_in_project};

/// A file or folder that could not be imported.
#[derive(Debug)]
pub struct Failure {
    pub source: PathBuf,
    pub error: ImportError,
}

impl Importer {
    /// Imports each file, and each folder with its layout. A folder's result has the folder's path.
    pub fn all(&self, sources: &[PathBuf], into: &str) -> Result<(Vec<Imported>, Vec<Failure>), ImportError> {
        let into = self.destination(into)?;
        let (mut imported, mut failures) = (Vec::new(), Vec::new());
        self.progress.expect(sources.len());
        for source in sources.iter().take_while(|_| !self.progress.is_cancelled()) {
            match if source.is_dir() {
                self.folder(source, &into, &mut failures)
            } else {
                self.file(source, &into)
            } {
                Ok(one) => imported.push(one),
                Err(_) if self.progress.is_cancelled() => {}
                Err(error) => failures.push(Failure { source: source.clone(), error }),
            }
            self.progress.advance();
        }
        Ok((imported, failures))
    }

    fn folder(
        &self,
        source: &Path,
        into: &str,
        failures: &mut Vec<Failure>,
    ) -> Result<Imported, ImportError> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let source = real(source);
        if real(&self.project_root).starts_with(&source) {
            return Err(ImportError::HoldsProject(source));
        }
        let own = || self.destination(&paths::join(into, &crate::plan::portable(&name_of(&source))));
        let path = path_in_project(&source, &self.project_root).map_or_else(own, Ok)?;
        let mut all = Imported { path, copied: Vec::new(), warnings: Vec::new() };
        let files = contents(&source, failures);
        self.progress.expect(files.len());
        for (file, wanted) in files.into_iter().take_while(|_| !self.progress.is_cancelled()) {
            match self.copy(&file, &wanted, &all.path) {
                Ok(one) => {
                    all.copied.extend(one.copied);
                    all.warnings.extend(one.warnings);
                }
                Err(_) if self.progress.is_cancelled() => {}
                Err(error) => failures.push(Failure { source: file, error }),
            }
            self.progress.advance();
        }
        Ok(all)
    }
}

/// The files to import, each with its path from `folder`. Links to folders are not followed, so loops end.
fn contents(folder: &Path, failures: &mut Vec<Failure>) -> Vec<(PathBuf, String)> {
    let (mut files, mut pending) = (Vec::new(), vec![(folder.to_owned(), String::new())]);
    while let Some((folder, prefix)) = pending.pop() {
        let entries = fs::read_dir(&folder).map_err(|error| {
            let error = ImportError::BadFile { file: folder.clone(), cause: error.into() };
            failures.push(Failure { source: folder, error });
        });
        for entry in entries.into_iter().flatten().flatten() {
            let (file, name) = (entry.path(), name_of(&entry.path()));
            // A model brings these itself, and a project's settings would make its folder a project.
            let is_left = name.starts_with('.')
                || name == SETTINGS_FILE
                || name.ends_with(settings::SUFFIX)
                || matches!(&*formats::extension(&name), "bin" | "mtl");
            match entry.file_type() {
                _ if is_left => {}
                Ok(kind) if kind.is_dir() => pending.push((file, paths::join(&prefix, &name))),
                Ok(kind) if kind.is_file() || is_importable(&file) => {
                    files.push((file, paths::join(&prefix, &name)))
                }
                _ => {}
            }
        }
    }
    files.sort();
    files
}
