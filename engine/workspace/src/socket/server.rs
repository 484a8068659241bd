//! The editor's end. Each client has a thread that does all its reading and writing, so one that is slow, dead
//! or garbled holds up only that thread. Requests run on the editor's thread, a turn at a time.

use std::{
    collections::VecDeque,
    io::{self, BufReader, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError, Weak,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, Sender, SyncSender, channel, sync_channel},
    },
    time::{Duration, Instant},
};

use diorama_assets::Progress;
use diorama_commands::{Ending, Result, Work};
use diorama_project::{Project, write_atomically};
use serde_json::{Value, json};

use super::{UnixListener, UnixStream, address_file, errand::Errand};
use crate::{Workspace, rpc};

const MOST_CLIENTS: usize = 64;
const WAITING_NOTIFICATIONS: usize = 256;
/// How long a client's next request is waited for, so that one which asks and waits is not held to the frame rate.
const LINGER: Duration = Duration::from_millis(2);
/// The same, for a client that sends without waiting, and so surely has more.
const LINGER_FOR_A_BATCH: Duration = Duration::from_millis(25);
const FOLDER_PREFIX: &str = "diorama-editor-";

type Wake = Arc<dyn Fn() + Send + Sync>;

pub struct Server {
    turns: Receiver<Turn>,
    is_closed: Arc<AtomicBool>,
    address: PathBuf,
    address_file: PathBuf,
    wake: Wake,
    _folder: tempfile::TempDir,
}

/// What the editor keeps for one client.
pub struct Connection {
    /// `None` until its first request, which takes the editor's front scene.
    pub scene: Option<String>,
    /// What its relative paths outside the project start from.
    pub directory: Option<PathBuf>,
    pub failures: usize,
    /// Whether it is told how far its slow requests are. Its hanging up then cancels them.
    pub wants_progress: bool,
    /// Whether the line in hand is one request, which can be answered later, and not an array of them.
    is_single: bool,
    errand: Option<Errand>,
    ending: Option<Ending<Workspace>>,
    output: Arc<Mutex<UnixStream>>,
    life: Arc<()>,
}

/// The requests that one client has sent so far. They go to the editor's thread, and back with the replies.
struct Turn {
    connection: Connection,
    lines: VecDeque<Vec<u8>>,
    replies: Vec<u8>,
    back: SyncSender<Turn>,
}

/// Sends notifications without ever waiting for their reader.
pub struct Subscriber {
    notifications: SyncSender<String>,
    life: Weak<()>,
    has_missed: bool,
}

impl Server {
    /// For a project whose lock this process holds. `wake` is called from other threads when a request waits.
    pub fn start(project: &Project, wake: impl Fn() + Send + Sync + 'static) -> io::Result<Server> {
        remove_stale_socket(project);
        let runtime = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
        let mut places = runtime.into_iter().chain([std::env::temp_dir(), "/tmp".into()]);
        let listening = places.find_map(|place| listen_in(&place).ok());
        let (folder, address, listener) =
            listening.ok_or_else(|| io::Error::other("no temporary folder takes a socket"))?;
        let address_file = address_file(project);
        write_atomically(&address_file, address.as_os_str().as_encoded_bytes()).map_err(io::Error::other)?;

        let ((sender, turns), is_closed, wake) =
            (channel(), Arc::new(AtomicBool::new(false)), Arc::new(wake) as Wake);
        let (closed, waker) = (is_closed.clone(), wake.clone());
        std::thread::spawn(move || accept(&listener, &closed, &sender, &waker));
        Ok(Server { turns, is_closed, address, address_file, wake, _folder: folder })
    }

    /// Answers what is waiting, for about as long as `budget`.
    pub fn serve(
        &self,
        budget: Duration,
        mut run: impl FnMut(&mut Connection, &str, Value) -> Result<Value>,
    ) {
        let (start, mut next) = (Instant::now(), self.turns.try_recv().ok());
        while let Some(mut turn) = next {
            let linger = if turn.lines.len() > 16 { LINGER_FOR_A_BATCH } else { LINGER };
            while let Some(line) = turn.lines.pop_front() {
                let (connection, mut failures, replied) = (&mut turn.connection, 0, turn.replies.len());
                connection.is_single = line.trim_ascii_end().ends_with(b"}");
                rpc::answer_line(
                    &mut |method, parameters| run(connection, method, parameters),
                    &line,
                    &mut turn.replies,
                    &mut failures,
                );
                if connection.errand.is_some() {
                    turn.replies.truncate(replied);
                    turn.lines.push_front(line);
                    break;
                }
                connection.failures += failures;
                if start.elapsed() > budget {
                    break;
                }
            }
            turn.back.clone().send(turn).ok();
            if start.elapsed() > budget {
                return (self.wake)();
            }
            next = self.turns.recv_timeout(linger).ok();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        std::fs::remove_file(&self.address_file).ok();
        self.is_closed.store(true, Ordering::Release);
        // Lets the thread that waits for clients see that.
        UnixStream::connect(&self.address).ok();
    }
}

fn listen_in(place: &Path) -> io::Result<(tempfile::TempDir, PathBuf, UnixListener)> {
    let mut private = tempfile::Builder::new();
    #[cfg(unix)]
    private.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = private.prefix(FOLDER_PREFIX).tempdir_in(place)?;
    let address = folder.path().join("socket");
    UnixListener::bind(&address).map(|listener| (folder, address, listener))
}

/// A copy of an open project names a living socket, which is left alone.
fn remove_stale_socket(project: &Project) {
    let address = PathBuf::from(std::fs::read_to_string(address_file(project)).unwrap_or_default());
    let is_ours = |folder: &&Path| {
        folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(FOLDER_PREFIX))
    };
    if let Some(folder) =
        address.parent().filter(is_ours).filter(|it| UnixStream::connect(it.join("socket")).is_err())
    {
        std::fs::remove_file(folder.join("socket")).and_then(|()| std::fs::remove_dir(folder)).ok();
    }
}

fn accept(listener: &UnixListener, is_closed: &AtomicBool, turns: &Sender<Turn>, wake: &Wake) {
    let clients = Arc::new(());
    for stream in listener.incoming().take_while(|_| !is_closed.load(Ordering::Acquire)) {
        match stream {
            // Such as too many open files, which passes.
            Err(_) => std::thread::sleep(Duration::from_millis(50)),
            Ok(mut stream) if Arc::strong_count(&clients) > MOST_CLIENTS => {
                let reason = format!("the editor takes at most {MOST_CLIENTS} connections");
                writeln!(stream, "{}", rpc::failure(&Value::Null, rpc::REFUSED, reason)).ok();
            }
            Ok(stream) => {
                let (seat, turns, wake) = (clients.clone(), turns.clone(), wake.clone());
                std::thread::spawn(move || {
                    converse(stream, &turns, &wake);
                    drop(seat);
                    wake();
                });
            }
        }
    }
}

fn converse(stream: UnixStream, turns: &Sender<Turn>, wake: &Wake) -> Option<()> {
    let (output, mut input) =
        (Arc::new(Mutex::new(stream.try_clone().ok()?)), BufReader::with_capacity(1 << 16, stream));
    let mut connection = Connection {
        scene: None,
        directory: None,
        failures: 0,
        wants_progress: false,
        is_single: false,
        errand: None,
        ending: None,
        output: output.clone(),
        life: Arc::default(),
    };
    let mut lines = VecDeque::new();
    loop {
        while lines.is_empty() || lines.len() < 1000 && input.buffer().contains(&b'\n') {
            lines.push_back(rpc::read_line(&mut input).ok()??);
        }
        let (back, returned) = sync_channel(1);
        turns.send(Turn { connection, lines, replies: Vec::new(), back }).ok()?;
        wake();
        let turn = returned.recv().ok()?;
        let send = |bytes: &[u8]| output.lock().unwrap_or_else(PoisonError::into_inner).write_all(bytes);
        let sent = send(&turn.replies);
        (connection, lines) = (turn.connection, turn.lines);
        // What has begun is brought to its end, even for a client that has gone.
        let Some(errand) = connection.errand.take() else {
            sent.ok()?;
            continue;
        };
        let wants_progress = connection.wants_progress;
        let report = |note| if wants_progress { send(format!("{note}\n").as_bytes()) } else { Ok(()) };
        connection.ending = Some(errand.wait(report));
    }
}

impl Connection {
    /// Alive for as long as the client is connected.
    pub fn life(&self) -> Weak<()> {
        Arc::downgrade(&self.life)
    }

    /// Whether the request in hand can be put off.
    pub fn can_wait(&self) -> bool {
        self.is_single
    }

    /// Drops the answer to the request in hand. It is asked again after `work`, when [`Connection::take_ending`]
    /// has what is left to do.
    pub fn wait_for(&mut self, work: Work<Workspace>, progress: Progress) {
        self.errand = Some(Errand::start(work, progress));
    }

    pub fn take_ending(&mut self) -> Option<Ending<Workspace>> {
        self.ending.take()
    }

    pub fn subscribe(&self) -> Subscriber {
        let ((notifications, waiting), output) =
            (sync_channel::<String>(WAITING_NOTIFICATIONS), self.output.clone());
        std::thread::spawn(move || {
            waiting.iter().try_for_each(|line| output.lock().ok()?.write_all(line.as_bytes()).ok())
        });
        Subscriber { notifications, life: self.life(), has_missed: false }
    }
}

impl Subscriber {
    pub fn is_connected(&self) -> bool {
        self.life.strong_count() > 0
    }

    /// For a reader that has fallen behind, some are dropped, and the next that fits says `"missed": true`.
    pub fn notify(&mut self, method: &str, parameters: &Value) {
        let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": parameters });
        if self.has_missed {
            message["params"]["missed"] = true.into();
        }
        self.has_missed = self.notifications.try_send(format!("{message}\n")).is_err();
    }
}
