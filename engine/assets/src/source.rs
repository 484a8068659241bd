use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{AssetError, limits};

/// Where the bytes of assets come from.
pub trait Source: Send + Sync {
    /// `path` is as [`normalize`](crate::paths::normalize) gives it.
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError>;

    /// At least the first `length` bytes of a file that has as many.
    fn read_start(&self, path: &str, _length: u64) -> Result<Vec<u8>, AssetError> {
        self.read(path)
    }

    /// The names of what is directly in a folder, sorted.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether there is anything at `path`, readable or not.
    fn exists(&self, path: &str) -> bool {
        self.read(path).err() != Some(AssetError::Missing)
    }
}

/// The files under a folder. A symbolic link that leads out of it is refused.
pub struct Folder(pub PathBuf);

impl Folder {
    fn locate(&self, path: &str) -> Result<PathBuf, AssetError> {
        let root = self.0.join(".").canonicalize()?;
        let file = root.join(path).canonicalize()?;
        if file.starts_with(&root) { Ok(file) } else { Err(AssetError::Outside) }
    }
}

impl Source for Folder {
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        read_file(&self.locate(path)?)
    }

    fn read_start(&self, path: &str, length: u64) -> Result<Vec<u8>, AssetError> {
        let (file, mut bytes) = (self.locate(path)?, Vec::new());
        check_readable(&file)?;
        fs::File::open(file)?.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.locate(folder).into_iter().flat_map(fs::read_dir).flatten().flatten();
        let mut names: Vec<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    fn exists(&self, path: &str) -> bool {
        self.0.join(path).is_file()
    }
}

/// Reads a whole file, unless it is over the size limit or is a pipe or device, which might never end.
pub fn read_file(path: &Path) -> Result<Vec<u8>, AssetError> {
    check_readable(path)?;
    Ok(fs::read(path)?)
}

fn check_readable(path: &Path) -> Result<(), AssetError> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(AssetError::Unreadable("it is not a file".into()));
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(AssetError::TooLarge { limit: limits::FILE_BYTES >> 20, what: "MiB" });
    }
    Ok(())
}
