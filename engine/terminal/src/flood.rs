//! Skips the lines of a flood that the lines after them would push out of the scrollback unseen.

use crate::{Emulator, SCROLLBACK_LINES};

/// The first escape sequence of `text` if it only sets colours and styles.
fn style_at(text: &[u8]) -> Option<&[u8]> {
    let numbers =
        text.strip_prefix(b"\x1b[")?.iter().take(64).position(|byte| !matches!(byte, b'0'..=b';'))?;
    (text[2 + numbers] == b'm').then(|| &text[..3 + numbers])
}

/// How far `output` goes with nothing but text, line ends and styles.
fn plain_length(output: &[u8]) -> usize {
    let mut marks = memchr::memchr3_iter(0x1b, 0x0e, 0x0f, output);
    marks.find(|&at| style_at(&output[at..]).is_none()).unwrap_or(output.len())
}

impl Emulator {
    /// Takes in the start of `backlog`, and gives the rest to [`Emulator::feed`]. The screen and the scrollback
    /// end up as if all of it had been fed.
    pub fn skim<'a>(&mut self, backlog: &'a [u8]) -> &'a [u8] {
        let plain = &backlog[..if self.only_scrolls() { plain_length(backlog) } else { 0 }];
        let kept = SCROLLBACK_LINES + 2 * usize::from(self.size().rows);
        let Some(cut) = memchr::memmem::rfind_iter(plain, b"\r\n").nth(kept) else { return backlog };
        let styles = memchr::memchr_iter(0x1b, &plain[..cut]).filter_map(|at| style_at(&plain[at..]));
        styles.for_each(|style| self.parser.process(style));
        &backlog[cut..]
    }
}
