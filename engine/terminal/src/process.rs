//! A running program. Threads of its own read and write, so that nothing it does can hold the editor up.

use std::{
    io::{self, Read, Write},
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{SyncSender, sync_channel},
    },
};

use portable_pty::{Child, MasterPty, PtySize, native_pty_system};

use crate::{Emulator, Program, Size, session};

/// Keys and pastes that may wait for a program which is not reading.
const WAITING_INPUTS: usize = 4096;

/// Chunks that have been read and not yet drawn. Past this, the program waits.
const WAITING_OUTPUTS: usize = 2048;
const CHUNK_BYTES: usize = 4096;

/// Dropping it ends the program and all that it started.
pub struct Terminal {
    shared: Arc<Shared>,
    input: SyncSender<Vec<u8>>,
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    exit_code: Option<u32>,
}

struct Shared {
    emulator: Mutex<Emulator>,
    /// Everything that was written has been read.
    is_drained: AtomicBool,
    /// The owner has been woken, and has not looked since.
    is_unseen: AtomicBool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Emulator> {
        self.emulator.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn pty_size(size: Size) -> PtySize {
    PtySize { rows: size.rows.max(1), cols: size.columns.max(1), pixel_width: 0, pixel_height: 0 }
}

/// On a thread of its own, since reading a pseudo-terminal costs about as much as drawing what it gives.
fn read_all(mut reader: impl Read, chunks: &SyncSender<Vec<u8>>) {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        match reader.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(count @ 1..) if chunks.send(buffer[..count].to_vec()).is_ok() => {}
            _ => return,
        }
    }
}

impl Terminal {
    /// `wake` is called from another thread when there is something new to show.
    pub fn start(mut program: Program, size: Size, wake: impl Fn() + Send + 'static) -> io::Result<Terminal> {
        program.env("TERM", "xterm-256color");
        program.env("COLORTERM", "truecolor");
        let pair = native_pty_system().openpty(pty_size(size)).map_err(io::Error::other)?;
        let reader = pair.master.try_clone_reader().map_err(io::Error::other)?;
        let mut writer = pair.master.take_writer().map_err(io::Error::other)?;
        let child = pair.slave.spawn_command(program).map_err(io::Error::other)?;

        let (input, inputs) = sync_channel::<Vec<u8>>(WAITING_INPUTS);
        std::thread::spawn(move || inputs.iter().try_for_each(|bytes| writer.write_all(&bytes)));
        let shared = Arc::new(Shared {
            emulator: Emulator::new(size).into(),
            is_drained: false.into(),
            is_unseen: false.into(),
        });
        let (state, answers) = (shared.clone(), input.clone());
        let (chunks, output) = sync_channel::<Vec<u8>>(WAITING_OUTPUTS);
        std::thread::spawn(move || read_all(reader, &chunks));
        std::thread::spawn(move || {
            while let Ok(mut backlog) = output.recv() {
                output.try_iter().take(WAITING_OUTPUTS).for_each(|chunk| backlog.extend(chunk));
                let rest = state.lock().skim(&backlog);
                // In slices, so that a frame never waits long for the screen.
                for slice in rest.chunks(CHUNK_BYTES) {
                    let replies = state.lock().feed(slice);
                    if !replies.is_empty() {
                        answers.try_send(replies).ok();
                    }
                    if !state.is_unseen.swap(true, Ordering::AcqRel) {
                        wake();
                    }
                }
            }
            state.is_drained.store(true, Ordering::Release);
            wake();
        });
        Ok(Terminal { shared, input, master: pair.master, child, exit_code: None })
    }

    /// Output waits while this is held.
    pub fn emulator(&self) -> MutexGuard<'_, Emulator> {
        self.shared.is_unseen.store(false, Ordering::Release);
        self.shared.lock()
    }

    pub fn send(&self, bytes: impl Into<Vec<u8>>) {
        self.input.try_send(bytes.into()).ok();
    }

    pub fn resize(&self, size: Size) {
        let mut emulator = self.shared.lock();
        if emulator.size() != size {
            emulator.resize(size);
            self.master.resize(pty_size(size)).ok();
        }
    }

    /// Once the program has ended, and all that it wrote is on the screen.
    pub fn exit_code(&mut self) -> Option<u32> {
        if self.exit_code.is_none() && self.shared.is_drained.load(Ordering::Acquire) {
            self.exit_code = Some(session::end(self.child.as_mut()));
        }
        self.exit_code
    }

    /// Where the program is now, on systems that tell.
    pub fn working_folder(&self) -> Option<PathBuf> {
        std::fs::read_link(format!("/proc/{}/cwd", self.child.process_id()?)).ok()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.exit_code.is_none() {
            session::end(self.child.as_mut());
        }
    }
}
