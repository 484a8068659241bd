//! Knows, after a process has died, which compiled code it was running.
//!
//! A process maps a small file, and stores there what it enters and leaves. That costs no system call, needs no
//! signal handler for the JVM to fight over, and also names the endless loop that someone had to kill.
#![allow(unsafe_code, reason = "it maps a file")]

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU32, Ordering},
    },
    time::SystemTime,
};

use memmap2::MmapRaw;

/// The file starts with the offset of the running code's entry, or zero. An entry is `name\0build\0`.
const HEADER: usize = 4;
const SIZE: usize = 256 << 10;
const EXTENSION: &str = "running";

/// Compiled code that was running when its process ended.
#[derive(Clone, Debug)]
pub struct Crash {
    pub name: String,
    /// The name of the file that it had been compiled to.
    pub build: String,
    record: PathBuf,
}

impl Crash {
    pub fn forget(&self) {
        fs::remove_file(&self.record).ok();
    }
}

/// The crashes noted in `folder`. The files of processes that ended well are removed.
pub fn crashes(folder: &Path) -> Vec<Crash> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_record = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == EXTENSION)
            && path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() == SIZE as u64)
    };
    let read = |record: PathBuf| {
        // A living process holds its lock.
        File::open(&record).ok()?.try_lock_shared().ok()?;
        let bytes = fs::read(&record).ok()?;
        let offset = u32::from_ne_bytes(*bytes.first_chunk()?) as usize;
        if offset == 0 {
            fs::remove_file(&record).ok();
            return None;
        }
        let mut texts = bytes.get(offset..)?.split(|&byte| byte == 0).map(String::from_utf8_lossy);
        Some(Crash { name: texts.next()?.into(), build: texts.next()?.into(), record })
    };
    paths.filter(is_record).filter_map(read).collect()
}

pub(crate) struct Record {
    map: MmapRaw,
    used: Mutex<usize>,
    _lock: File,
}

impl Record {
    pub fn create(folder: &Path) -> io::Result<Record> {
        fs::create_dir_all(folder)?;
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let mut file = File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .open(folder.join(format!("{}-{time}.{EXTENSION}", std::process::id())))?;
        file.lock()?;
        // Written rather than left as a hole, which a full disk would fault on.
        io::Write::write_all(&mut file, &vec![0; SIZE])?;
        Ok(Record { map: MmapRaw::map_raw(&file)?, used: Mutex::new(HEADER), _lock: file })
    }

    /// `None` once the file is full.
    pub fn mark(self: &Arc<Self>, name: &str, build: &str) -> Option<Mark> {
        let entry = format!("{name}\0{build}\0");
        let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = Some(*used).filter(|offset| offset + entry.len() <= SIZE)?;
        // SAFETY: the range is inside the map, and the lock keeps it to this entry.
        unsafe { self.map.as_mut_ptr().add(offset).copy_from(entry.as_ptr(), entry.len()) };
        *used += entry.len();
        Some(Mark(Some((self.clone(), offset as u32))))
    }
}

/// One module's entry. The default notes nothing.
#[derive(Default)]
pub(crate) struct Mark(Option<(Arc<Record>, u32)>);

impl Mark {
    #[inline]
    pub fn during<T>(&self, run: impl FnOnce() -> T) -> T {
        let Some((record, offset)) = &self.0 else { return run() };
        // SAFETY: a map starts on a page, and these bytes are only ever used as this number.
        let running = unsafe { AtomicU32::from_ptr(record.map.as_mut_ptr().cast()) };
        let outer = running.load(Ordering::Relaxed);
        running.store(*offset, Ordering::Relaxed);
        let result = run();
        running.store(outer, Ordering::Relaxed);
        result
    }
}
