//! The SDKs: their written part, from `sdk/`, and a typed function for each one that the host has.

mod cpp;
mod java;
mod rust;
mod signature;

use std::{fs, path::Path};

use diorama_native::Language;

use self::signature::Function;
use crate::cache;

/// `(path, text)` for files of a folder of `sdk/`, which go below `$to`.
macro_rules! embedded {
    ($from:literal => $to:literal: $($name:literal),*) => {
        [$((concat!($to, $name).to_owned(), include_str!(concat!("../../sdk/", $from, $name)).to_owned())),*]
    };
}
use embedded;

type Files = Vec<(String, String)>;

pub struct Sdk {
    /// By language.
    files: [Files; 3],
    key: String,
}

impl Sdk {
    /// The host's functions, each as `library.name` with its Luau type. A method's type omits its object.
    /// Java, in which there are no mods, gets only those of scripts.
    pub fn new(of_scripts: &[(&str, &str)], of_mods: &[(&str, &str)]) -> Sdk {
        let [of_scripts, of_mods] = [of_scripts, of_mods].map(|all| {
            let mut all: Vec<_> =
                all.iter().filter_map(|(name, signature)| Function::parse(name, signature)).collect();
            all.sort_by_key(|function| function.library);
            all
        });
        let [of_scripts, of_mods] = [&of_scripts, &of_mods]
            .map(|all| all.chunk_by(|a, b| a.library == b.library).collect::<Vec<_>>());
        let both = [&of_scripts[..], &of_mods].concat();
        let files = [rust::files(&both), cpp::files(&both), java::files(&of_scripts)];
        Sdk { key: cache::key(files.iter().flatten().map(|(_, text)| text)), files }
    }

    /// It changes with the C table, the SDKs and the functions.
    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    /// Leaves the files that are current alone, so that code editors do not index them again.
    pub fn write(&self, language: Language, folder: &Path) -> Result<(), String> {
        for (path, text) in &self.files[language as usize] {
            let file = folder.join(path);
            if !fs::read(&file).is_ok_and(|old| old == text.as_bytes()) {
                let written =
                    fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(&file, text));
                written.map_err(cache::failed(&file, "write it"))?;
            }
        }
        Ok(())
    }
}

const NOTICE: &str = "// Written by Diorama, from its table of functions. Changes are lost.\n";

/// A name that is a keyword gets an underscore.
fn unreserved(name: &str, keywords: &str) -> String {
    match name {
        // Rust and Java each have a `clone` that means something else.
        "clone" => "duplicate".into(),
        _ if keywords.split_whitespace().any(|keyword| keyword == name) => format!("{name}_"),
        _ => name.into(),
    }
}
