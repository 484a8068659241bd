use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use diorama_commands::{CommandError, ErrorKind};
use serde_json::{Value, json};

use super::{Client, Run};

/// A running `diorama batch`. Dropping it kills the process.
pub struct Batch {
    child: Child,
    replies: BufReader<ChildStdout>,
    /// A file, because a pipe that nobody reads would fill up and stop the process.
    stderr: File,
    sent: u64,
}

impl Batch {
    pub fn start(command: &mut Command) -> Batch {
        let stderr = tempfile::tempfile().unwrap();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.try_clone().unwrap());
        let mut child = command.spawn().unwrap();
        Batch { replies: BufReader::new(child.stdout.take().unwrap()), child, stderr, sent: 0 }
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn send_line(&mut self, line: &str) {
        // If the process has died, that shows as a missing reply.
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).ok();
    }

    /// Sends a request without waiting for its reply.
    pub fn send(&mut self, method: &str, parameters: Value) {
        self.sent += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.sent, "method": method, "params": parameters});
        self.send_line(&request.to_string());
    }

    /// The next reply, or `None` once the process has ended.
    pub fn reply(&mut self) -> Option<Value> {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        line.ends_with('\n').then(|| serde_json::from_str(&line).unwrap())
    }

    /// Ends the input and waits.
    pub fn finish(mut self) -> Run {
        drop(self.child.stdin.take());
        let mut stdout = String::new();
        self.replies.read_to_string(&mut stdout).unwrap();
        Run { code: self.child.wait().unwrap().code(), stdout, stderr: self.read_stderr() }
    }

    /// The replies that it had written can still be read afterwards.
    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    fn read_stderr(&mut self) -> String {
        self.stderr.rewind().unwrap();
        std::io::read_to_string(&self.stderr).unwrap()
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Client for Batch {
    fn request(&mut self, method: &str, parameters: Value) -> Result<Value, CommandError> {
        self.send(method, parameters);
        let Some(mut reply) = self.reply() else { panic!("{method} ended it:\n{}", self.read_stderr()) };
        assert_eq!((&reply["jsonrpc"], &reply["id"]), (&json!("2.0"), &json!(self.sent)));
        let Some(error) = reply.get("error") else { return Ok(reply["result"].take()) };
        let kind = match error["code"].as_i64() {
            Some(-32000) => ErrorKind::Refused,
            Some(-32601) => ErrorKind::UnknownCommand,
            Some(-32602) => ErrorKind::BadParameters,
            _ => panic!("{method} gave {error}"),
        };
        Err(CommandError { kind, message: error["message"].as_str().unwrap().to_owned() })
    }
}
