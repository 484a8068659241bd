//! Splits text that is laid out as it was saved by its indentation, which unlike parsing can start anywhere.
//!
//! A JSON string holds no line break, so the split is right whenever each value then parses on its own. If one does
//! not, the caller starts again with the parser, which also words the error.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

/// A scene's objects, and their own members, each end in one of these if they take several lines.
static ENDS: LazyLock<[Finder<'static>; 2]> = LazyLock::new(|| ["\n    }", "\n      }"].map(Finder::new));
/// About a thousand objects.
const PIECE_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub(super) enum Of {
    Scene,
    Object,
}

/// A file that has no objects but is otherwise the same, and the map of its objects.
pub(super) fn header_and_objects(file: &str) -> Option<(String, &str)> {
    const KEY: &str = "\n  \"objects\": ";
    let (header, objects) = file.split_at(memmem::find(file.as_bytes(), KEY.as_bytes())? + KEY.len());
    Some((format!("{header}{{}}}}"), objects.strip_suffix("\n}\n")?))
}

/// Runs of whole members of a map of objects.
pub(super) fn pieces(objects: &str) -> Option<Vec<&str>> {
    const BETWEEN: &str = "\n    },";
    let (mut rest, mut pieces) = (objects.strip_prefix('{')?.strip_suffix("\n  }")?, Vec::new());
    while let Some(found) =
        rest.as_bytes().get(PIECE_BYTES..).and_then(|it| memmem::find(it, BETWEEN.as_bytes()))
    {
        let next = PIECE_BYTES + found + BETWEEN.len();
        pieces.push(&rest[..next - 1]);
        rest = &rest[next..];
    }
    pieces.push(rest);
    Some(pieces)
}

/// What is between an object's braces.
pub(super) fn inside(object: &str) -> Option<&str> {
    object.strip_prefix('{')?.strip_suffix("\n    }")
}

/// Each key with the text of its value. There is at least one.
pub(super) fn members<'a, T: Default + Extend<(&'a str, &'a str)>>(mut rest: &'a str, of: Of) -> Option<T> {
    let (end, mut members) = (&ENDS[of as usize], T::default());
    let indent = &end.needle()[..end.needle().len() - 1];
    loop {
        rest = rest.as_bytes().starts_with(indent).then(|| &rest[indent.len()..])?.strip_prefix('"')?;
        let (key, after) =
            rest.split_at(rest.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?);
        rest = after.strip_prefix("\": ")?;
        let length = match memchr::memchr(b'\n', rest.as_bytes()) {
            Some(1) if rest.starts_with('{') => end.find(rest.as_bytes())? + end.needle().len(),
            Some(line) => rest[..line].strip_suffix(',')?.len(),
            None => rest.len(),
        };
        members.extend([(key, &rest[..length])]);
        if length == rest.len() {
            return Some(members);
        }
        rest = rest[length..].strip_prefix(',')?;
    }
}
