use serde::de::DeserializeOwned;

/// How deep JSON may nest inside one value of a scene.
pub(crate) const MAX_DEPTH: usize = 64;

/// What is wrong with a text, and where.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct TextError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl TextError {
    /// An error at the start of `part`, which is a slice of `text`.
    pub fn at(text: &str, part: &str, message: impl Into<String>) -> TextError {
        Fault::at(part, message).locate(text)
    }

    /// The first conflict marker that git left in `text`, if there is one.
    pub fn merge_conflict(text: &str) -> Option<TextError> {
        let marker = text.lines().find(|line| line.starts_with("<<<<<<<"))?;
        let advice = "Merge conflict: git left both versions here. Keep one and delete the marker lines";
        Some(TextError::at(text, marker, advice))
    }

    /// Explains why `text` is not JSON, looking first for the two commonest reasons.
    pub(crate) fn syntax(text: &str, error: &serde_json::Error) -> TextError {
        if let Some(conflict) = TextError::merge_conflict(text) {
            return conflict;
        }
        if text.trim().is_empty() {
            return TextError::at(text, text, "the file is empty");
        }
        Fault::json(text, error).locate(text)
    }
}

/// Reads a whole file's text.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, TextError> {
    serde_json::from_str(text).map_err(|error| TextError::syntax(text, &error))
}

/// The parser's message without its position, in plainer words where it has none.
pub fn message_of(error: &serde_json::Error) -> String {
    let text = error.to_string();
    match text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message) {
        _ if error.is_eof() => "the text ends too soon: it may have been cut short".into(),
        "recursion limit exceeded" => format!("the JSON nests too deep: the limit is {MAX_DEPTH} levels"),
        "expected value" => {
            "this is not a JSON value: text needs quotes, numbers must be finite, and there are no comments"
                .into()
        }
        message => message.into(),
    }
}

/// An error that knows its address in memory. Counting lines waits until one fault is chosen to be shown.
pub(crate) struct Fault {
    address: usize,
    pub message: String,
}

impl Fault {
    pub fn at(part: &str, message: impl Into<String>) -> Fault {
        Fault { address: part.as_ptr().addr(), message: message.into() }
    }

    /// An error that parsing `part` gave.
    pub fn json(part: &str, error: &serde_json::Error) -> Fault {
        let line_start: usize =
            part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let address = part.as_ptr().addr() + line_start + error.column().saturating_sub(1);
        Fault { address, message: message_of(error) }
    }

    pub fn about(self, subject: impl std::fmt::Display) -> Fault {
        Fault { message: format!("{subject}: {}", self.message), ..self }
    }

    pub fn locate(self, text: &str) -> TextError {
        let before = &text[..text.floor_char_boundary(self.address.saturating_sub(text.as_ptr().addr()))];
        TextError {
            line: memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1,
            column: before.chars().rev().take_while(|&character| character != '\n').count() + 1,
            message: self.message,
        }
    }
}
