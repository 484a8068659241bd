//! JSON-RPC 2.0 over the command table, one message a line.

use std::io::{self, BufRead, Read, Write};

use diorama_commands::ErrorKind;
use serde_json::{Value, json};

use crate::{Workspace, commands::table};

/// The longest line that is taken as a request.
pub const MAX_REQUEST_BYTES: u64 = 64 << 20;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// Answers each line of `input`, flushing a reply before it reads on. `after_each` runs between requests.
/// Returns how many failed.
pub fn serve(
    workspace: &mut Workspace,
    mut input: impl BufRead,
    mut output: impl Write,
    mut after_each: impl FnMut(&mut Workspace),
) -> io::Result<usize> {
    let (mut line, mut failures) = (Vec::new(), 0);
    while input.by_ref().take(MAX_REQUEST_BYTES + 1).read_until(b'\n', &mut line)? > 0 {
        let reply = if line.len() as u64 > MAX_REQUEST_BYTES {
            if line.last() != Some(&b'\n') {
                input.skip_until(b'\n')?;
            }
            failures += 1;
            Some(failure(
                &Value::Null,
                INVALID_REQUEST,
                format!("a request may be at most {} MiB", MAX_REQUEST_BYTES >> 20),
            ))
        } else {
            answer_line(workspace, &line, &mut failures)
        };
        line.clear();
        if let Some(reply) = reply {
            serde_json::to_writer(&mut line, &reply)?;
            line.push(b'\n');
            output.write_all(&line).and_then(|()| output.flush())?;
            line.clear();
        }
        after_each(workspace);
    }
    Ok(failures)
}

fn answer_line(workspace: &mut Workspace, line: &[u8], failures: &mut usize) -> Option<Value> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    match serde_json::from_slice(line) {
        _ if line.is_empty() => None,
        Ok(Value::Array(requests)) if !requests.is_empty() => {
            let replies: Vec<Value> =
                requests.into_iter().filter_map(|request| answer(workspace, request, failures)).collect();
            (!replies.is_empty()).then(|| replies.into())
        }
        Ok(request) => answer(workspace, request, failures),
        Err(error) => {
            *failures += 1;
            Some(failure(&Value::Null, PARSE_ERROR, format!("the request is not JSON: {error}")))
        }
    }
}

/// A request without an id is a notification, which runs and gets no reply.
fn answer(workspace: &mut Workspace, mut request: Value, failures: &mut usize) -> Option<Value> {
    let parameters = request.get_mut("params").map(Value::take).unwrap_or_default();
    let Some(method) = request["method"].as_str() else {
        *failures += 1;
        return Some(failure(
            &request["id"],
            INVALID_REQUEST,
            "a request is a JSON object with a \"method\"".into(),
        ));
    };
    let outcome = table().call(method, parameters).and_then(|call| workspace.run(call));
    *failures += usize::from(outcome.is_err());
    let id = request.get("id")?;
    Some(match outcome {
        Ok(result) => {
            let mut reply = json!({ "jsonrpc": "2.0", "id": id });
            reply["result"] = result;
            reply
        }
        Err(error) => {
            let code = match error.kind {
                ErrorKind::UnknownCommand => -32601,
                ErrorKind::BadParameters => -32602,
                ErrorKind::Refused => -32000,
            };
            failure(id, code, error.message)
        }
    })
}

fn failure(id: &Value, code: i32, message: String) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}
