//! Finds, checks, names and copies the program that plays the game.

use std::{
    env,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use diorama_game::pack;
use diorama_project::FileError;

use crate::ExportError;

/// The longest file name, in bytes, that leaves room for a suffix on every system.
const LONGEST_NAME: usize = 200;

pub(crate) struct Runtime {
    path: PathBuf,
    binary: Vec<u8>,
}

impl Runtime {
    /// With none given, a game that has no HTML pages gets the slim one, if that is beside the editor too.
    pub fn find(given: Option<&Path>, needs_pages: bool) -> Result<Runtime, ExportError> {
        let path = given.map(Path::to_owned).unwrap_or_else(|| {
            let editor = env::current_exe().unwrap_or_default();
            let beside = |name: &str| editor.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX));
            Some(beside("diorama-runtime-slim"))
                .filter(|slim| !needs_pages && slim.is_file())
                .unwrap_or_else(|| beside("diorama-runtime"))
        });
        if !path.is_file() {
            return Err(ExportError::NoRuntime(path));
        }
        let binary = fs::read(&path).map_err(|error| FileError::io(&path, "read it", &error))?;
        match stamped_version(&binary) {
            Some(pack::VERSION) => Ok(Runtime { path, binary }),
            Some(version) => Err(ExportError::OtherVersion { path, version }),
            None => Err(ExportError::NotARuntime(path)),
        }
    }

    /// By how its file begins.
    pub fn system(&self) -> &'static str {
        match self.binary[..] {
            [b'M', b'Z', ..] => "windows",
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => "macos",
            _ => "linux",
        }
    }

    /// Whether it can load what is compiled here. Of processors, only those of Linux are told apart.
    pub fn is_for_this_machine(&self) -> bool {
        let processor = match self.binary[..] {
            [0x7f, b'E', b'L', b'F', ..] => match self.binary.get(18..20) {
                Some([0x3e, 0]) => "x86_64",
                Some([0xb7, 0]) => "aarch64",
                _ => env::consts::ARCH,
            },
            _ => env::consts::ARCH,
        };
        (self.system(), processor) == (env::consts::OS, env::consts::ARCH)
    }

    /// The licences of what it is built from. Each runtime carries its own, since they differ between systems.
    pub fn notices(&self) -> &[u8] {
        let start = memchr::memmem::find(&self.binary, b"Third-party software in diorama-runtime\n");
        let rest = &self.binary[start.unwrap_or(self.binary.len())..];
        rest.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    pub fn executable_name(&self, game: &str) -> String {
        let has_suffix = self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe"));
        executable_name(game, if has_suffix || self.system() == "windows" { ".exe" } else { "" })
    }

    pub fn write(&self, target: &Path) -> Result<(), FileError> {
        let mut options = File::options();
        // A runtime that came out of an archive may have lost its executable bit.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
        let file = options.write(true).create_new(true).open(target);
        let written = file.and_then(|mut file| file.write_all(&self.binary).and_then(|()| file.sync_all()));
        written.map_err(|error| FileError::io(target, "write it", &error))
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

/// The game's name as a file name that every system takes.
fn executable_name(game: &str, suffix: &str) -> String {
    let is_unsafe = |character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character);
    let safe = game[..game.floor_char_boundary(LONGEST_NAME)].replace(is_unsafe, "_");
    let name = safe.trim_matches(['.', ' ']).trim_start_matches('-');
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_windows_device = matches!(&*stem, "con" | "prn" | "aux" | "nul")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    match name {
        "" => format!("Game{suffix}"),
        _ if is_windows_device || name.eq_ignore_ascii_case(pack::DATA_FOLDER) => {
            format!("Play {name}{suffix}")
        }
        _ => format!("{name}{suffix}"),
    }
}
