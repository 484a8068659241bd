//! Turns a program's output into a screen. `vt100` does most of it; what that lacks is filled in here, in front
//! of it: line drawing, insert mode, wrap-off mode, a few cursor moves, and the answers to queries.

use std::num::NonZeroU16;

use vt100::{Callbacks, Parser, Screen};

pub const SCROLLBACK_LINES: usize = 10_000;
/// A longer escape sequence is dropped, so that one which never ends holds no memory.
const LONGEST_SEQUENCE: usize = 4096;
const ESCAPE: u8 = 0x1b;
const SHIFT_OUT: u8 = 0x0e;
const SHIFT_IN: u8 = 0x0f;
/// What the DEC graphics set shows for `_` to `~`.
const LINE_DRAWING: &str = " ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub rows: u16,
    pub columns: u16,
}

impl Size {
    fn non_zero(self) -> [NonZeroU16; 2] {
        [self.rows, self.columns].map(|count| NonZeroU16::new(count).unwrap_or(NonZeroU16::MIN))
    }
}

#[derive(Default)]
pub(crate) struct Title(String);

impl Callbacks for Title {
    fn set_window_title(&mut self, _: &mut Screen, title: &[u8]) {
        self.0 = String::from_utf8_lossy(title).into();
    }
}

#[derive(Default)]
struct Modes {
    /// Whether G0 and G1 are the graphics set.
    is_graphics: [bool; 2],
    is_shifted: bool,
    inserts: bool,
    clips: bool,
}

pub struct Emulator {
    pub(crate) parser: Parser<Title>,
    /// The text's and the background's, for programs that ask.
    pub colors: [[u8; 3]; 2],
    modes: Modes,
    /// Whether the first screen, and the alternate one, may scroll only in part.
    has_region: [bool; 2],
    /// The escape sequence that has begun, or the first bytes of a character while a mode is on.
    pending: Vec<u8>,
    replies: Vec<u8>,
}

impl Emulator {
    pub fn new(size: Size) -> Emulator {
        let [rows, columns] = size.non_zero();
        Emulator {
            parser: Parser::new_with_callbacks(rows, columns, SCROLLBACK_LINES, Title::default()),
            colors: [[255; 3], [0; 3]],
            modes: Modes::default(),
            has_region: [false; 2],
            pending: Vec::new(),
            replies: Vec::new(),
        }
    }

    pub fn screen(&self) -> &Screen {
        self.parser.screen()
    }

    pub fn title(&self) -> &str {
        &self.parser.callbacks().0
    }

    pub fn size(&self) -> Size {
        let (rows, columns) = self.screen().size();
        Size { rows: rows.get(), columns: columns.get() }
    }

    pub fn resize(&mut self, size: Size) {
        let [rows, columns] = size.non_zero();
        self.parser.set_size(rows, columns);
    }

    /// Gives the answers that the program is waiting for.
    pub fn feed(&mut self, mut output: &[u8]) -> Vec<u8> {
        while let Some((&byte, rest)) = output.split_first() {
            let is_plain = !self.modes.inserts && !self.modes.clips && !self.draws_lines();
            let run = match is_plain && self.pending.is_empty() {
                true => memchr::memchr3(ESCAPE, SHIFT_OUT, SHIFT_IN, output).unwrap_or(output.len()),
                false => 0,
            };
            if run > 0 {
                self.parser.process(&output[..run]);
                output = &output[run..];
                continue;
            }
            output = rest;
            match byte {
                _ if self.pending.first() == Some(&ESCAPE) => self.continue_sequence(byte),
                ESCAPE => self.pending = vec![ESCAPE],
                SHIFT_OUT | SHIFT_IN => self.modes.is_shifted = byte == SHIFT_OUT,
                ..0x20 | 0x7f => self.parser.process(&[byte]),
                _ => self.continue_character(byte),
            }
        }
        std::mem::take(&mut self.replies)
    }

    /// Whether text now does no more than fill lines and scroll the whole screen.
    pub(crate) fn only_scrolls(&self) -> bool {
        self.pending.is_empty() && !self.has_region[usize::from(self.screen().alternate_screen())]
    }

    fn draws_lines(&self) -> bool {
        self.modes.is_graphics[usize::from(self.modes.is_shifted)]
    }

    fn continue_character(&mut self, byte: u8) {
        self.pending.push(byte);
        let letter = match std::str::from_utf8(&self.pending) {
            Err(error) if error.error_len().is_none() => return,
            text => text.ok().and_then(|text| text.chars().next()),
        };
        self.pending.clear();
        let Some(letter) = letter else { return };
        let drawn =
            (letter as usize).checked_sub('_' as usize).and_then(|index| LINE_DRAWING.chars().nth(index));
        let letter = drawn.filter(|_| self.draws_lines()).unwrap_or(letter);
        let (width, columns) = (width_of(letter), self.size().columns);
        if self.modes.clips && width > 0 && self.screen().cursor_position().1 + width > columns {
            self.process(&format!("\x1b[{}G", (columns + 1).saturating_sub(width)));
        }
        if self.modes.inserts && width > 0 {
            self.process(&format!("\x1b[{width}@"));
        }
        self.process(letter.encode_utf8(&mut [0; 4]));
    }

    fn process(&mut self, text: &str) {
        self.parser.process(text.as_bytes());
    }

    fn continue_sequence(&mut self, byte: u8) {
        let is_string = self.pending.get(1).is_some_and(|kind| b"]P^_X".contains(kind));
        let is_finished = match (&self.pending[1..], byte) {
            (_, 0x18 | 0x1a) => return self.pending.clear(),
            // Its terminator, `ESC \`, then passes as a sequence of its own.
            (_, ESCAPE) if is_string => {
                self.finish_sequence(0x07);
                return self.pending.push(ESCAPE);
            }
            (_, ESCAPE) => return self.pending.truncate(1),
            _ if is_string => byte == 0x07,
            (_, ..0x20) => return self.parser.process(&[byte]),
            ([], b'[' | b']' | b'P' | b'^' | b'_' | b'X') => false,
            ([b'[', ..], _) => byte >= 0x40,
            _ => byte >= 0x30,
        };
        if is_finished {
            self.finish_sequence(byte);
        } else if self.pending.len() < LONGEST_SEQUENCE {
            self.pending.push(byte);
        }
    }

    fn finish_sequence(&mut self, last: u8) {
        let mut sequence = std::mem::take(&mut self.pending);
        sequence.push(last);
        if sequence.len() <= LONGEST_SEQUENCE && !self.handle(&sequence[1..]) {
            self.parser.process(&sequence);
        }
        sequence.clear();
        self.pending = sequence;
    }

    /// Whether that was all there is to do about it.
    fn handle(&mut self, sequence: &[u8]) -> bool {
        let (Size { rows, columns }, (row, column)) = (self.size(), self.screen().cursor_position());
        let mut reply = |text: &str| self.replies.extend(text.bytes());
        match sequence {
            [set @ (b'(' | b')'), name] => self.modes.is_graphics[usize::from(*set == b')')] = *name == b'0',
            [b'P' | b'^' | b'_' | b'X', ..] => {}
            b"D" => self.process("\n"),
            b"E" => self.process("\r\n"),
            b"[s" => self.process("\x1b7"),
            b"[u" => self.process("\x1b8"),
            b"[Z" | b"[1Z" => self.process(&format!("\x1b[{}G", column.saturating_sub(1) / 8 * 8 + 1)),
            b"[c" | b"[0c" | b"Z" => reply("\x1b[?62;22c"),
            b"[>c" | b"[>0c" => reply("\x1b[>1;10;0c"),
            b"[5n" => reply("\x1b[0n"),
            b"[6n" => reply(&format!("\x1b[{};{}R", row + 1, (column + 1).min(columns))),
            b"[18t" => reply(&format!("\x1b[8;{rows};{columns}t")),
            [b']', b'1', which @ (b'0' | b'1'), b';', b'?', _] => {
                let channels =
                    self.colors[usize::from(*which == b'1')].map(|value| format!("{value:02x}{value:02x}"));
                reply(&format!("\x1b]1{};rgb:{}\x1b\\", char::from(*which), channels.join("/")));
            }
            [b'[', rows @ .., b'r'] if !rows.starts_with(b"?") => {
                self.has_region[usize::from(self.parser.screen().alternate_screen())] = !rows.is_empty();
                return false;
            }
            b"c" | b"[!p" => {
                self.modes = Modes::default();
                return false;
            }
            [b'[', numbers @ .., switch @ (b'h' | b'l')] => {
                let lists =
                    |numbers: &[u8], mode: &[u8]| numbers.split(|byte| *byte == b';').any(|it| it == mode);
                match numbers.strip_prefix(b"?") {
                    Some(private) if lists(private, b"7") => self.modes.clips = *switch == b'l',
                    None if lists(numbers, b"4") => self.modes.inserts = *switch == b'h',
                    _ => {}
                }
                return false;
            }
            _ => return false,
        }
        true
    }
}

fn width_of(letter: char) -> u16 {
    unicode_width::UnicodeWidthChar::width(letter).unwrap_or(0) as u16
}
