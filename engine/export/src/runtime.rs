//! Finds, checks, names and copies the program that plays the game.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use diorama_game::pack;
use diorama_project::FileError;

use crate::ExportError;

/// The longest file name, in bytes, that leaves room for a suffix on every system.
const LONGEST_NAME: usize = 200;

pub(crate) fn find(given: Option<&Path>) -> Result<PathBuf, ExportError> {
    let path = given.map(Path::to_owned).unwrap_or_else(|| {
        let editor = env::current_exe().unwrap_or_default();
        editor.with_file_name(format!("diorama-runtime{}", env::consts::EXE_SUFFIX))
    });
    if !path.is_file() {
        return Err(ExportError::NoRuntime(path));
    }
    let binary = fs::read(&path).map_err(|error| FileError::io(&path, "read it", &error))?;
    match stamped_version(&binary) {
        Some(pack::VERSION) => Ok(path),
        Some(version) => Err(ExportError::OtherVersion { path, version }),
        None => Err(ExportError::NotARuntime(path)),
    }
}

fn stamped_version(binary: &[u8]) -> Option<u32> {
    // Spelt out, not cut from the stamp: that would put the stamp in the editor and pass it off as a runtime.
    const BEFORE_VERSION: &str = "plays Diorama packs of version ";
    memchr::memmem::find_iter(binary, BEFORE_VERSION).find_map(|start| {
        let digits = binary[start + BEFORE_VERSION.len()..].split(|&byte| byte == b')').next()?;
        str::from_utf8(digits).ok()?.parse().ok()
    })
}

/// The game's name as a file name that every system takes, with the runtime's `.exe` if it has one.
pub(crate) fn executable_name(game: &str, runtime: &Path) -> String {
    let is_unsafe = |character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character);
    let safe = game[..game.floor_char_boundary(LONGEST_NAME)].replace(is_unsafe, "_");
    let name = safe.trim_matches(['.', ' ']).trim_start_matches('-');
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_windows_device = matches!(&*stem, "con" | "prn" | "aux" | "nul")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    let suffix =
        if runtime.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe")) { ".exe" } else { "" };
    match name {
        "" => format!("Game{suffix}"),
        _ if is_windows_device || name.eq_ignore_ascii_case(pack::DATA_FOLDER) => {
            format!("Play {name}{suffix}")
        }
        _ => format!("{name}{suffix}"),
    }
}

/// Returns the size.
pub(crate) fn copy(runtime: &Path, target: &Path) -> Result<u64, FileError> {
    let copy = || -> io::Result<u64> {
        let mut options = File::options();
        // A runtime that came out of an archive may have lost its executable bit.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
        let mut file = options.write(true).create_new(true).open(target)?;
        let size = io::copy(&mut File::open(runtime)?, &mut file)?;
        file.sync_all().map(|()| size)
    };
    copy().map_err(|error| FileError::io(target, "write it", &error))
}
