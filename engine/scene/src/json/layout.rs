//! The one layout of JSON in a project: a member a line, arrays inline, shortest numbers.

use std::io::{Result, Write};

use serde::Serialize;
use serde_json::{Serializer, Value, ser::Formatter};

/// Cannot occur in JSON text, so it can mark where each field starts.
const FIELD_MARK: u8 = 0;

/// A whole file's text.
pub fn to_text<T: Serialize + ?Sized>(value: &T) -> String {
    let mut out = Vec::new();
    write_value(&mut out, value, 0);
    out.push(b'\n');
    String::from_utf8(out).expect("JSON is UTF-8")
}

/// The value on one line.
pub fn to_line<T: Serialize + ?Sized>(value: &T) -> String {
    let mut out = Vec::new();
    write(&mut out, value, Layout { inline: 1, ..Layout::default() });
    String::from_utf8(out).expect("JSON is UTF-8")
}

/// Like `serde_json::to_value`, but an `f32` such as 0.1 stays 0.1 instead of gaining digits.
pub fn to_value<T: Serialize + ?Sized>(value: &T) -> Value {
    serde_json::from_str(&to_line(value)).expect("what was just written is JSON")
}

pub(crate) fn write_value<T: Serialize + ?Sized>(out: &mut Vec<u8>, value: &T, depth: usize) {
    write(out, value, Layout { depth, ..Layout::default() });
}

/// Writes a struct without its braces, for [`split_fields`] to take apart.
pub(crate) fn write_fields<T: Serialize>(out: &mut Vec<u8>, value: &T, depth: usize) {
    write(out, value, Layout { depth, marked_depth: Some(depth + 1), ..Layout::default() });
}

/// Each `"name": value` that [`write_fields`] wrote.
pub(crate) fn split_fields(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == FIELD_MARK).skip(1)
}

fn write<T: Serialize + ?Sized>(out: &mut Vec<u8>, value: &T, layout: Layout) {
    value
        .serialize(&mut Serializer::with_formatter(out, layout))
        .expect("project data has only text for keys");
}

#[derive(Default)]
struct Layout {
    depth: usize,
    /// How many arrays are open. Everything in an array is on one line.
    inline: usize,
    marked_depth: Option<usize>,
    has_members: bool,
}

impl Layout {
    fn is_marked(&self) -> bool {
        self.marked_depth == Some(self.depth)
    }

    fn new_line<W: Write + ?Sized>(&self, out: &mut W) -> Result<()> {
        out.write_all(b"\n")?;
        (0..self.depth).try_for_each(|_| out.write_all(b"  "))
    }
}

impl Formatter for Layout {
    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, value: f32) -> Result<()> {
        if value as i32 as f32 == value && value.abs() < 1e7 {
            return self.write_i32(out, value as i32);
        }
        out.write_all(zmij::Buffer::new().format_finite(value).trim_end_matches(".0").as_bytes())
    }

    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> Result<()> {
        out.write_all(zmij::Buffer::new().format_finite(value + 0.0).trim_end_matches(".0").as_bytes())
    }

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.inline += 1;
        out.write_all(b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.inline -= 1;
        out.write_all(b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> Result<()> {
        if first { Ok(()) } else { out.write_all(b", ") }
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.depth += 1;
        self.has_members = false;
        if self.is_marked() { Ok(()) } else { out.write_all(b"{") }
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        let marked = self.is_marked();
        self.depth -= 1;
        if marked {
            return Ok(());
        }
        if self.has_members && self.inline == 0 {
            self.new_line(out)?;
        }
        out.write_all(b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> Result<()> {
        if self.is_marked() {
            return out.write_all(&[FIELD_MARK]);
        }
        if self.inline > 0 {
            return self.begin_array_value(out, first);
        }
        if !first {
            out.write_all(b",")?;
        }
        self.new_line(out)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(b": ")
    }

    fn end_object_value<W: Write + ?Sized>(&mut self, _: &mut W) -> Result<()> {
        self.has_members = true;
        Ok(())
    }
}
