//! JSON-RPC 2.0 over the command table, one message a line.

use std::{
    io::{self, BufRead, Read, Write},
    path::Path,
};

use diorama_commands::ErrorKind;
use diorama_scene::Field;
use serde_json::{Value, json};

use crate::{Workspace, commands::table};

/// The longest line that is taken as a request.
pub const MAX_REQUEST_BYTES: u64 = 64 << 20;

pub(crate) const REFUSED: i32 = -32000;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// Carries out a method with its parameters.
type Run<'a> = dyn FnMut(&str, Value) -> diorama_commands::Result<Value> + 'a;

/// Answers each line of `input`, flushing a reply before it reads on. `after_each` runs between requests.
/// Returns how many failed.
pub fn serve(
    workspace: &mut Workspace,
    mut input: impl BufRead,
    mut output: impl Write,
    mut after_each: impl FnMut(&mut Workspace),
) -> io::Result<usize> {
    let (mut reply, mut failures) = (Vec::new(), 0);
    while let Some(line) = read_line(&mut input)? {
        let mut run = |method: &str, parameters| workspace.run(table().call(method, parameters)?);
        answer_line(&mut run, &line, &mut reply, &mut failures);
        output.write_all(&reply).and_then(|()| output.flush())?;
        reply.clear();
        after_each(workspace);
    }
    Ok(failures)
}

/// For a client whose working directory is not this process's.
pub fn resolve_outside_paths(shape: &Field, parameters: &mut Value, directory: &Path) {
    let members = parameters.as_object_mut().into_iter().flatten();
    for (_, value) in members.filter(|(name, _)| shape.member(name).is_some_and(|field| field.outside)) {
        let paths =
            if let Value::Array(items) = value { &mut items[..] } else { std::slice::from_mut(value) };
        for path in paths {
            if let Value::String(path) = path {
                *path = directory.join(&*path).to_string_lossy().into();
            }
        }
    }
}

/// `None` at the end. Of a line that is too long, only enough is kept to tell that it is.
pub(crate) fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.by_ref().take(MAX_REQUEST_BYTES + 1).read_until(b'\n', &mut line)?;
    if line.len() as u64 > MAX_REQUEST_BYTES && line.last() != Some(&b'\n') {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

/// Adds the line's reply, if it has one, to `replies`.
pub(crate) fn answer_line(run: &mut Run<'_>, line: &[u8], replies: &mut Vec<u8>, failures: &mut usize) {
    let reply = if line.len() as u64 > MAX_REQUEST_BYTES {
        *failures += 1;
        let reason = format!("a request may be at most {} MiB", MAX_REQUEST_BYTES >> 20);
        Some(failure(&Value::Null, INVALID_REQUEST, reason))
    } else {
        answer_json(run, line, failures)
    };
    if reply.is_some_and(|reply| serde_json::to_writer(&mut *replies, &reply).is_ok()) {
        replies.push(b'\n');
    }
}

fn answer_json(run: &mut Run<'_>, line: &[u8], failures: &mut usize) -> Option<Value> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    match serde_json::from_slice(line) {
        _ if line.is_empty() => None,
        Ok(Value::Array(requests)) if !requests.is_empty() => {
            let replies: Vec<Value> =
                requests.into_iter().filter_map(|request| answer(run, request, failures)).collect();
            (!replies.is_empty()).then(|| replies.into())
        }
        Ok(request) => answer(run, request, failures),
        Err(error) => {
            *failures += 1;
            Some(failure(&Value::Null, PARSE_ERROR, format!("the request is not JSON: {error}")))
        }
    }
}

/// A request without an id is a notification, which runs and gets no reply.
fn answer(run: &mut Run<'_>, mut request: Value, failures: &mut usize) -> Option<Value> {
    let parameters = request.get_mut("params").map(Value::take).unwrap_or_default();
    let Some(method) = request["method"].as_str() else {
        *failures += 1;
        return Some(failure(
            &request["id"],
            INVALID_REQUEST,
            "a request is a JSON object with a \"method\"".into(),
        ));
    };
    let outcome = run(method, parameters);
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
                ErrorKind::Refused => REFUSED,
            };
            failure(id, code, error.message)
        }
    })
}

pub(crate) fn failure(id: &Value, code: i32, message: String) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}
