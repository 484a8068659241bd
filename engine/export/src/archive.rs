//! An export as one ZIP file, with the game at its top as itch.io wants it.

use std::{
    fs::{self, File},
    io::{self, BufReader, BufWriter, Read},
    path::Path,
};

use diorama_assets::Progress;
use diorama_game::pack::{DATA_FOLDER, MANIFEST_FILE};
use diorama_project::FileError;
use zip::{ZipArchive, ZipWriter};

use crate::{ExportError, destination::files_under, packing::options_for};

/// How much is packed between two looks at whether to stop.
const PIECE_BYTES: u64 = 1 << 20;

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
pub(crate) fn write(game: &Path, out: &Path, progress: &Progress) -> Result<u64, ExportError> {
    let (names, unfinished) = (files_under(game)?, game.with_extension("zip"));
    let pieces_of = |name: &String| game.join(name).metadata().map_or(0, |it| it.len().div_ceil(PIECE_BYTES));
    progress.expect(names.iter().map(pieces_of).sum::<u64>() as usize);
    let write = || -> io::Result<u64> {
        let mut writer = ZipWriter::new(BufWriter::new(File::create_new(&unfinished)?));
        for name in &names {
            let mut file = File::open(game.join(name))?;
            let is_large = file.metadata()?.len() >= u32::MAX.into();
            // Only the game itself lies at the top.
            let mode = if name.contains('/') { 0o644 } else { 0o755 };
            writer.start_file(name, options_for(name).unix_permissions(mode).large_file(is_large))?;
            while io::copy(&mut (&mut file).take(PIECE_BYTES), &mut writer)? > 0 {
                progress.advance();
                if progress.is_cancelled() {
                    return Err(io::ErrorKind::Interrupted.into());
                }
            }
        }
        let file = writer.finish()?.into_inner()?;
        file.sync_all()?;
        fs::rename(&unfinished, out)?;
        Ok(file.metadata()?.len())
    };
    write().map_err(|error| {
        if progress.is_cancelled() {
            ExportError::Cancelled
        } else {
            FileError::io(out, "write it", &error).into()
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_counts_its_pieces_and_when_cancelled_leaves_the_earlier_archive() {
        let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
        let (game, out) = (folder.path().join("new"), folder.path().join("game.zip"));
        diorama_project::write_atomically(&game.join("game"), &vec![0; 2 * PIECE_BYTES as usize + 1])
            .unwrap();
        let size = write(&game, &out, &progress).unwrap();
        assert_eq!(progress.counts(), (3, 3));
        fs::write(game.join("game"), "another").unwrap();
        progress.cancel();
        assert!(matches!(write(&game, &out, &progress), Err(ExportError::Cancelled)));
        assert_eq!(out.metadata().unwrap().len(), size);
    }
}
