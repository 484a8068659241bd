use std::fs;
use std::path::{Path, PathBuf};

use crate::{AssetError, limits};

/// Where the bytes of assets come from.
pub trait Source: Send + Sync {
    /// `path` is as [`normalize`](crate::paths::normalize) gives it.
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError>;

    /// Whether there is anything at `path`, readable or not.
    fn exists(&self, path: &str) -> bool {
        self.read(path).err() != Some(AssetError::Missing)
    }
}

/// The files under a folder. A symbolic link that leads out of it is refused.
pub struct Folder(pub PathBuf);

impl Source for Folder {
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        let root = self.0.join(".").canonicalize()?;
        let file = root.join(path).canonicalize()?;
        if !file.starts_with(&root) {
            return Err(AssetError::Outside);
        }
        read_file(&file)
    }

    fn exists(&self, path: &str) -> bool {
        self.0.join(path).is_file()
    }
}

/// Reads a whole file, unless it is over the size limit or is a pipe or device, which might never end.
pub fn read_file(path: &Path) -> Result<Vec<u8>, AssetError> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(AssetError::Unreadable("it is not a file".into()));
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(AssetError::TooLarge { limit: limits::FILE_BYTES >> 20, what: "MiB" });
    }
    Ok(fs::read(path)?)
}
