//! The screen and its scrollback as one run of lines: scrolling, copying and searching.

use crate::Emulator;

/// A cell, by its line from the oldest that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: usize,
    pub column: u16,
}

impl Emulator {
    /// The line at the top of the view.
    pub fn top_line(&self) -> usize {
        self.screen().scrollback_len() - self.screen().scrollback()
    }

    pub fn line_count(&self) -> usize {
        self.screen().scrollback_len() + usize::from(self.size().rows)
    }

    /// As near as there are lines for.
    pub fn scroll_to(&mut self, top_line: usize) {
        let back = self.screen().scrollback_len().saturating_sub(top_line);
        self.parser.screen_mut().set_scrollback(back);
    }

    /// A row of the view, with the column of each character.
    pub fn letters(&self, row: u16) -> Vec<(u16, char)> {
        let cells =
            (0..self.size().columns).filter_map(|column| Some((column, self.screen().cell(row, column)?)));
        let cells = cells.filter(|(_, cell)| !cell.is_wide_continuation());
        let texts =
            cells.map(|(column, cell)| (column, if cell.has_contents() { cell.contents() } else { " " }));
        texts.flat_map(|(column, text)| text.chars().map(move |letter| (column, letter))).collect()
    }

    /// Its letters, and whether it runs on into the next.
    fn line(&mut self, line: usize) -> (Vec<(u16, char)>, bool) {
        let top = self.top_line();
        self.scroll_to(line);
        let row = (line - self.top_line()) as u16;
        let found = (self.letters(row), self.screen().row_wrapped(row));
        self.scroll_to(top);
        found
    }

    /// From `start` up to but not including `end`. A line that wrapped comes out whole.
    pub fn text_between(&mut self, start: Place, end: Place) -> String {
        let mut text = String::new();
        for line in start.line..=end.line.min(self.line_count() - 1) {
            let (letters, is_wrapped) = self.line(line);
            let within =
                letters.into_iter().filter(|&(column, _)| (start..end).contains(&Place { line, column }));
            let part: String = within.map(|(_, letter)| letter).collect();
            let runs_on = is_wrapped && line < end.line;
            text += if runs_on { &part } else { part.trim_end() };
            text.extend((line < end.line && !is_wrapped).then_some('\n'));
        }
        text
    }

    /// The nearest match before `from`, or after it, in any letter case. It goes round at the ends.
    pub fn find(&mut self, words: &str, from: Place, backwards: bool) -> Option<[Place; 2]> {
        let fold = |letter: char| letter.to_lowercase().next().unwrap_or(letter);
        let (wanted, count): (Vec<char>, _) = (words.chars().map(fold).collect(), self.line_count());
        let start = from.line.min(count - 1);
        for step in (0..=count).filter(|_| !wanted.is_empty()) {
            let line = if backwards { start + count - step } else { start + step } % count;
            let (letters, _) = self.line(line);
            let matches = letters
                .windows(wanted.len())
                .filter(|run| run.iter().map(|it| fold(it.1)).eq(wanted.iter().copied()));
            let matches =
                matches.map(|run| [run[0].0, run[run.len() - 1].0 + 1].map(|column| Place { line, column }));
            let mut beyond =
                matches.filter(|[at, _]| step > 0 || if backwards { *at < from } else { *at > from });
            if let Some(found) = if backwards { beyond.next_back() } else { beyond.next() } {
                return Some(found);
            }
        }
        None
    }
}
