//! Writes the pack. The same files give the same bytes, and those that the last pack holds are not compressed again.

use std::{
    fs::File,
    io::{BufReader, BufWriter, Cursor, Read, Write},
    path::{Path, PathBuf},
};

use diorama_project::FileError;
use rayon::prelude::*;
use zip::{
    CompressionMethod, DateTime, System, ZipArchive, ZipWriter, result::ZipResult, write::SimpleFileOptions,
};

/// Their own compression leaves nothing to gain.
const COMPRESSED: [&str; 8] = ["png", "jpg", "jpeg", "webp", "ogg", "mp3", "flac", "pack"];
/// Files wait until there is this much to share among the cores.
const BATCH_BYTES: usize = 32 << 20;

/// One file of an export.
#[derive(Clone, Debug)]
pub struct Part {
    /// In the project, or else in the export.
    pub path: String,
    pub bytes: u64,
    /// What it takes in the export.
    pub packed_bytes: u64,
}

pub(crate) struct Packer {
    path: PathBuf,
    writer: ZipWriter<BufWriter<File>>,
    previous: Option<ZipArchive<BufReader<File>>>,
    waiting: Vec<(String, Vec<u8>)>,
    waiting_bytes: usize,
    parts: Vec<Part>,
    reused: usize,
}

/// With nothing of the clock or the machine in them.
pub(crate) fn options_for(name: &str) -> SimpleFileOptions {
    let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let method = if COMPRESSED.contains(&&*extension) {
        CompressionMethod::Stored
    } else {
        CompressionMethod::Deflated
    };
    SimpleFileOptions::default()
        .compression_method(method)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
}

/// An archive of this file alone.
fn compress(name: &str, bytes: &[u8]) -> ZipResult<ZipArchive<Cursor<Vec<u8>>>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file(name, options_for(name))?;
    writer.write_all(bytes)?;
    ZipArchive::new(writer.finish()?)
}

impl Packer {
    pub fn create(path: &Path, previous: &Path) -> Result<Packer, FileError> {
        let file = File::create_new(path).map_err(|error| FileError::io(path, "write it", &error))?;
        Ok(Packer {
            path: path.to_owned(),
            writer: ZipWriter::new(BufWriter::new(file)),
            previous: File::open(previous).ok().and_then(|file| ZipArchive::new(BufReader::new(file)).ok()),
            waiting: Vec::new(),
            waiting_bytes: 0,
            parts: Vec::new(),
            reused: 0,
        })
    }

    pub fn add(&mut self, name: String, bytes: Vec<u8>) -> Result<(), FileError> {
        self.waiting_bytes += bytes.len();
        self.waiting.push((name, bytes));
        if self.waiting_bytes < BATCH_BYTES {
            return Ok(());
        }
        self.write_waiting().map_err(|error| FileError::io(&self.path, "write it", &error.into()))
    }

    /// Unpacking to compare is many times faster than packing, and trusts neither a checksum nor a date.
    fn index_in_previous(&mut self, name: &str, bytes: &[u8]) -> Option<usize> {
        let previous = self.previous.as_mut()?;
        let (index, mut old) = (previous.index_for_name(name)?, Vec::new());
        let entry = previous.by_index(index).ok().filter(|entry| entry.size() == bytes.len() as u64)?;
        entry.take(bytes.len() as u64 + 1).read_to_end(&mut old).ok()?;
        (old == bytes).then_some(index)
    }

    fn write_waiting(&mut self) -> ZipResult<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let old: Vec<_> = waiting.iter().map(|(name, bytes)| self.index_in_previous(name, bytes)).collect();
        let new: Vec<_> = (waiting.par_iter().zip(&old))
            .map(|((name, bytes), old)| old.is_none().then(|| compress(name, bytes)).transpose())
            .collect::<ZipResult<_>>()?;
        for (((path, bytes), old), new) in waiting.into_iter().zip(old).zip(new) {
            let mut packed_bytes = 0;
            if let Some(mut alone) = new {
                let entry = alone.by_index_raw(0)?;
                packed_bytes = entry.compressed_size();
                self.writer.raw_copy_file(entry)?;
            } else if let Some((previous, index)) = self.previous.as_mut().zip(old) {
                let entry = previous.by_index_raw(index)?;
                (packed_bytes, self.reused) = (entry.compressed_size(), self.reused + 1);
                self.writer.raw_copy_file(entry)?;
            }
            self.parts.push(Part { path, bytes: bytes.len() as u64, packed_bytes });
        }
        self.waiting_bytes = 0;
        Ok(())
    }

    /// What it holds, and how many of those came from the previous pack.
    pub fn finish(mut self) -> Result<(Vec<Part>, usize), FileError> {
        let written = self.write_waiting().and_then(|()| {
            Ok(self.writer.finish()?.into_inner().map_err(|error| error.into_error())?.sync_all()?)
        });
        written.map_err(|error| FileError::io(&self.path, "write it", &error.into()))?;
        Ok((self.parts, self.reused))
    }
}
