//! Reads a compiler's output as messages with a file and a line.

use std::{fmt, path::Path};

const MAX_MESSAGES: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub is_error: bool,
    /// Relative to the source's root.
    pub file: String,
    pub line: Option<u32>,
    pub text: String,
}

impl Message {
    pub fn error(file: &str, text: impl ToString) -> Message {
        Message { is_error: true, file: file.into(), line: None, text: text.to_string() }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}:{line}: {}", self.file, self.text),
            None => write!(out, "{}: {}", self.file, self.text),
        }
    }
}

/// Errors first. A failure always has one, even if it is only the linker's whole output.
pub(crate) fn read(output: &str, source: &str, root: &Path, has_failed: bool) -> Vec<Message> {
    let (mut messages, mut last_own) = (Vec::<Message>::new(), (source.to_owned(), None));
    for line in output.lines() {
        // javac names what it cannot find on a later line.
        if let (Some(symbol), Some(last)) = (line.strip_prefix("  symbol:"), messages.last_mut()) {
            last.text += &format!(": {}", symbol.trim());
        }
        let Some((file, number, rest)) = place(line) else { continue };
        // An error inside a template of the SDK's belongs to the line that used it.
        let file = Path::new(file).strip_prefix(root).unwrap_or(Path::new(file));
        if file.is_relative() {
            last_own =
                (file.to_string_lossy().replace('\\', "/").trim_start_matches("./").into(), Some(number));
        }
        let (kind, text) = rest.trim_start().split_once(": ").unwrap_or_default();
        let is_error = kind.starts_with("error") || kind.starts_with("fatal error");
        if is_error || kind.starts_with("warning") && file.is_relative() {
            messages.push(Message {
                is_error,
                file: last_own.0.clone(),
                line: last_own.1,
                text: text.into(),
            });
        }
    }
    if has_failed && !messages.iter().any(|message| message.is_error) {
        messages.push(Message::error(source, format!("the compiler failed: {}", output.trim())));
    }
    messages.dedup();
    messages.sort_by_key(|message| !message.is_error);
    messages.truncate(MAX_MESSAGES);
    messages
}

/// Splits `file:12:5: rest`, `file:12: rest` and MSVC's `file(12,5): rest`.
fn place(line: &str) -> Option<(&str, u32, &str)> {
    let line = Some(line).filter(|line| !line.starts_with(' ') && !line.starts_with("In file included"))?;
    line.match_indices([':', '(']).find_map(|(at, _)| {
        let (numbers, rest) = line[at + 1..].split_once(": ")?;
        let mut numbers = numbers.trim_end_matches(')').split([':', ',']).map(str::parse::<u32>);
        let first = numbers.next()?.ok()?;
        numbers.all(|number| number.is_ok()).then_some((&line[..at], first, rest))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn errors(output: &str) -> Vec<String> {
        read(output, "a.cpp", Path::new("/game"), true).iter().map(Message::to_string).collect()
    }

    #[test]
    fn each_compilers_errors_get_their_file_and_line() {
        assert_eq!(
            errors("my (old)/é.rs:3:9: error[E0425]: no `x`: here"),
            ["my (old)/é.rs:3: no `x`: here"]
        );
        assert_eq!(errors(r"s\a.cpp(12,5): error C2065: 'x': undeclared"), ["s/a.cpp:12: 'x': undeclared"]);
        let java = "A.java:4: error: cannot find symbol\n    x();\n    ^\n  symbol:   method x()";
        assert_eq!(errors(java), ["A.java:4: cannot find symbol: method x()"]);
        let template = "a.cpp:7:3:   required from here\n/sdk/value.hpp:90:1: error: not plain data";
        assert_eq!(errors(template), ["a.cpp:7: not plain data"]);
        assert_eq!(errors("ld: no symbol"), ["a.cpp: the compiler failed: ld: no symbol"]);
    }
}
