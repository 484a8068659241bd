//! An export as one ZIP file, with the game at its top as itch.io wants it.

use std::{
    fs::{self, File},
    io::{self, BufReader, BufWriter},
    path::Path,
};

use diorama_game::pack::{DATA_FOLDER, MANIFEST_FILE};
use diorama_project::FileError;
use zip::{ZipArchive, ZipWriter};

use crate::{ExportError, destination::files_under, packing::options_for};

pub fn is_archive(out: &Path) -> bool {
    out.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"))
}

/// Only an earlier export may be replaced.
pub(crate) fn check(out: &Path) -> Result<(), ExportError> {
    let archive = File::open(out).ok().and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
    let is_export =
        archive.is_some_and(|it| it.index_for_name(&format!("{DATA_FOLDER}/{MANIFEST_FILE}")).is_some());
    if out.symlink_metadata().is_ok() && !is_export {
        Err(ExportError::InTheWay(out.to_owned()))
    } else {
        Ok(())
    }
}

/// Writes it beside `game`, which is on the same disk as `out`, and then moves it there. Returns its size.
pub(crate) fn write(game: &Path, out: &Path) -> Result<u64, FileError> {
    let (names, unfinished) = (files_under(game)?, game.with_extension("zip"));
    let write = || -> io::Result<u64> {
        let mut writer = ZipWriter::new(BufWriter::new(File::create_new(&unfinished)?));
        for name in &names {
            let mut file = File::open(game.join(name))?;
            let is_large = file.metadata()?.len() >= u32::MAX.into();
            // Only the game itself lies at the top.
            let mode = if name.contains('/') { 0o644 } else { 0o755 };
            writer.start_file(name, options_for(name).unix_permissions(mode).large_file(is_large))?;
            io::copy(&mut file, &mut writer)?;
        }
        let file = writer.finish()?.into_inner()?;
        file.sync_all()?;
        fs::rename(&unfinished, out)?;
        Ok(file.metadata()?.len())
    };
    write().map_err(|error| FileError::io(out, "write it", &error))
}
