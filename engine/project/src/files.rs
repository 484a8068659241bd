use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// The largest text file that is read: room for a scene at its limit of objects.
pub const MAX_TEXT_BYTES: u64 = 4 << 30;
const TEMPORARY_PREFIX: &str = ".diorama-";
const TEMPORARY_SUFFIX: &str = ".tmp";

/// A file that could not be read, understood or written.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub cause: String,
}

impl FileError {
    pub fn new(path: impl Into<PathBuf>, cause: impl ToString) -> FileError {
        FileError { path: path.into(), cause: cause.to_string() }
    }

    /// `action` completes "cannot …".
    pub fn io(path: impl Into<PathBuf>, action: &str, error: &io::Error) -> FileError {
        FileError::new(path, format!("cannot {action}: {error}"))
    }
}

/// Reads UTF-8, or what a byte order mark announces.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_text_if_present(path)?.ok_or_else(|| FileError::new(path, "there is no such file"))
}

pub fn read_text_if_present(path: &Path) -> Result<Option<String>, FileError> {
    let failed = |error: io::Error| FileError::io(path, "read it", &error);
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(failed(error)),
        Ok(found) if !found.is_file() => return Err(FileError::new(path, "it is not a file")),
        Ok(found) if found.len() > MAX_TEXT_BYTES => {
            return Err(FileError::new(
                path,
                format!("it is larger than the limit of {} GiB", MAX_TEXT_BYTES >> 30),
            ));
        }
        Ok(_) => {}
    }
    decode_text(fs::read(path).map_err(failed)?).map(Some).map_err(|cause| FileError::new(path, cause))
}

/// Decodes UTF-8, or what a byte order mark announces.
pub fn decode_text(bytes: Vec<u8>) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, encoding, true) => {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            Err(format!("line {line} is not valid {}: save the file as UTF-8", encoding.name()))
        }
        // The usual case, which needs no second copy of a large file.
        (Cow::Borrowed(text), ..) if text.len() == bytes.len() => {
            String::from_utf8(bytes).map_err(|error| error.to_string())
        }
        (text, ..) => Ok(text.into_owned()),
    }
}

/// Whether a file's name is that of a write in progress, or of one that was killed.
pub fn is_temporary(name: &str) -> bool {
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)
}

/// Deletes what writes that were killed left in `folder`. The caller must be the only one who writes there.
pub fn remove_abandoned_writes(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_temporary(&entry.file_name().to_string_lossy()) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Replaces a file so that, whenever this stops, the path holds either all the old bytes or all the new.
/// Creates the folders above it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let mut file = Replacement::begin(path)?;
    file.write_all(bytes).map_err(|error| FileError::io(path, "write it", &error))?;
    file.sync()?;
    file.finish()
}

/// [`write_atomically`] in steps: begin, write, sync and finish. Dropping it leaves the old file.
pub struct Replacement {
    path: PathBuf,
    target: PathBuf,
    temporary: tempfile::NamedTempFile,
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Replacement {
    pub fn begin(path: &Path) -> Result<Replacement, FileError> {
        // Write through a symbolic link rather than over it.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let create = || {
            fs::create_dir_all(folder_of(&target))?;
            let temporary = tempfile::Builder::new()
                .prefix(TEMPORARY_PREFIX)
                .suffix(TEMPORARY_SUFFIX)
                .make_in(folder_of(&target), |path| File::create_new(path))?;
            if let Ok(existing) = fs::metadata(&target) {
                temporary.as_file().set_permissions(existing.permissions())?;
            }
            Ok(temporary)
        };
        let temporary = create().map_err(|error| FileError::io(path, "write it", &error))?;
        Ok(Replacement { path: path.to_owned(), target, temporary })
    }

    pub fn temporary_path(&self) -> &Path {
        self.temporary.path()
    }

    pub fn sync(&self) -> Result<(), FileError> {
        self.temporary.as_file().sync_all().map_err(|error| FileError::io(&self.path, "write it", &error))
    }

    pub fn finish(self) -> Result<(), FileError> {
        self.temporary
            .persist(&self.target)
            .map_err(|failure| FileError::io(self.path, "write it", &failure.error))?;
        // The new file is in place either way; this only hastens the rename to the disk, where folders can be synced.
        File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
