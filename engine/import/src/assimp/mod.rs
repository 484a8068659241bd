//! Other model formats, through the system's Assimp.
//!
//! Assimp is C++ and trusts its input, so it runs in a child process with limits of time and memory, and sees
//! no file but those that it is handed. What it makes is cached by content.

mod cache;
mod materials;
mod meshes;
mod motion;
mod process;
mod raw;
mod tree;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use diorama_assets::{AssetError, Assets, Converter, Folder, Progress};
pub use process::serve_if_asked;

use self::cache::Cache;

/// The converter of one project.
pub struct Assimp {
    cache: Cache,
    conversions: AtomicUsize,
}

impl Assimp {
    pub fn for_project(root: &Path) -> Self {
        Self { cache: Cache::new(root.join(".diorama/cache/models")), conversions: AtomicUsize::new(0) }
    }

    /// How many models it did not find in its cache.
    pub fn conversions(&self) -> usize {
        self.conversions.load(Ordering::Relaxed)
    }
}

impl Converter for Assimp {
    fn convert(&self, format: &str, files: &[&[u8]], progress: &Progress) -> Result<Vec<u8>, AssetError> {
        let key = cache::key(format, files);
        if let Some(glb) = self.cache.get(key) {
            return Ok(glb);
        }
        self.conversions.fetch_add(1, Ordering::Relaxed);
        process::convert(format, files, progress).inspect(|glb| self.cache.put(key, glb))
    }
}

/// The assets of the project at `root`, in every format that the editor reads.
pub fn project_assets(root: &Path) -> Assets {
    Assets::converting(Folder(root.into()), Some(Arc::new(Assimp::for_project(root))))
}

/// The work of the child process: [`Converter::convert`], in this process and with no limits.
pub fn convert_here(format: &str, files: &[&[u8]]) -> Result<Vec<u8>, String> {
    let writer = match (format, files) {
        ("gltf", [json, buffers @ ..]) => crate::draco::decode(json, buffers)?,
        // Assimp would look for the end of the header until its time ran out.
        ("ply", [model]) if !has_whole_ply_header(model) => return Err("its header is incomplete".into()),
        (_, [model, materials @ ..]) => {
            tree::write(&raw::Scene::read(format, model, materials.first().copied())?, format)?
        }
        _ => return Err("there is no model".into()),
    };
    writer.finish().map_err(|error| error.to_string())
}

fn has_whole_ply_header(model: &[u8]) -> bool {
    model
        .split_inclusive(|&byte| matches!(byte, b'\n' | b'\r'))
        .any(|line| line.trim_ascii() == b"end_header")
}
