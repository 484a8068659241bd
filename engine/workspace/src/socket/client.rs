//! The other end, for the command line.

use std::{
    io::{self, BufRead, BufReader, Write},
    time::{Duration, Instant},
};

use diorama_assets::Progress;
use diorama_commands::{CommandError, ErrorKind, Result, refuse};
use diorama_project::Project;
use serde_json::{Value, json};

use super::{UnixStream, address_file, errand::PROGRESS};
use crate::{lock, rpc};

/// An editor takes the lock a moment before it listens.
const START_UP: Duration = Duration::from_millis(500);
/// The id of a batch's last request, which no other has.
const LAST: &str = "\0last";

pub struct Client {
    replies: BufReader<UnixStream>,
    requests: UnixStream,
    progress: Progress,
}

fn cut_off(error: impl ToString) -> CommandError {
    refuse(format!("the editor did not answer: {}", error.to_string()))
}

fn request_line(id: Value, method: &str, parameters: Value) -> String {
    format!("{}\n", json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": parameters }))
}

impl Client {
    /// `None` if no editor is listening. The lock decides that, so a dead editor's address is never used.
    pub fn connect(project: &Project, scene: Option<&str>) -> Result<Option<Client>> {
        let start = Instant::now();
        while lock::is_held_by_editor(project) {
            match std::fs::read_to_string(address_file(project)).and_then(UnixStream::connect) {
                Ok(requests) => {
                    let replies = BufReader::new(requests.try_clone().map_err(cut_off)?);
                    let mut client = Client { replies, requests, progress: Progress::default() };
                    let directory =
                        std::env::current_dir().ok().and_then(|it| it.to_str().map(str::to_owned));
                    client.request(
                        "connection.set",
                        json!({ "scene": scene, "directory": directory, "progress": true }),
                    )?;
                    return Ok(Some(client));
                }
                Err(_) if start.elapsed() > START_UP => break,
                Err(_) => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        Ok(None)
    }

    fn read_line(&mut self, line: &mut String) -> Result<()> {
        line.clear();
        match self.replies.read_line(line).map_err(cut_off)? {
            0 => Err(cut_off("it has closed the project")),
            _ => Ok(()),
        }
    }

    /// How far its latest slow request has got. The end of this process cancels that.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value> {
        // If it has hung up, what it said first explains more than the failed write.
        self.requests.write_all(request_line(0.into(), method, parameters).as_bytes()).ok();
        let mut line = String::new();
        let mut reply = loop {
            self.read_line(&mut line)?;
            let message: Value = serde_json::from_str(&line).map_err(cut_off)?;
            if message["method"] != PROGRESS {
                break message;
            }
            let count = |name: &str| message["params"][name].as_u64().unwrap_or_default() as usize;
            self.progress.set_counts((count("done"), count("total")));
        };
        let Some(error) = reply.get("error") else { return Ok(reply["result"].take()) };
        let kind = if error["code"] == rpc::REFUSED { ErrorKind::Refused } else { ErrorKind::BadParameters };
        Err(CommandError { kind, message: error["message"].as_str().unwrap_or_default().to_owned() })
    }

    /// Passes `input` on and the replies back, each as it comes. Gives how many requests failed.
    pub fn relay(mut self, mut input: impl io::Read + Send + 'static, mut output: impl Write) -> Result<u64> {
        let mut requests = self.requests.try_clone().map_err(cut_off)?;
        std::thread::spawn(move || {
            io::copy(&mut input, &mut requests).ok();
            write!(requests, "\n{}", request_line(LAST.into(), "connection.status", json!({})))
        });
        let (last, mut line) = (format!(r#"{{"jsonrpc":"2.0","id":{},"#, json!(LAST)), String::new());
        let progress = format!(r#"{{"jsonrpc":"2.0","method":"{PROGRESS}","#);
        let cut_short = |error| refuse(format!("the batch was cut short: {error}"));
        loop {
            self.read_line(&mut line)?;
            if line.starts_with(&last) {
                output.flush().map_err(cut_short)?;
                let status: Value = serde_json::from_str(&line).map_err(cut_off)?;
                return Ok(status["result"]["failures"].as_u64().unwrap_or(1));
            }
            if !line.starts_with(&progress) {
                output.write_all(line.as_bytes()).map_err(cut_short)?;
            }
            if self.replies.buffer().is_empty() {
                output.flush().map_err(cut_short)?;
            }
        }
    }
}
