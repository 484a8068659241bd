//! `file:line` in a row of text.

use std::ops::Range;

#[derive(Debug, PartialEq)]
pub struct Link {
    pub path: String,
    pub line: usize,
    pub columns: Range<u16>,
}

/// The link that covers `column`, in a row as [`Emulator::letters`](crate::Emulator::letters) gives it.
pub fn link_at(letters: &[(u16, char)], column: u16) -> Option<Link> {
    let mut words = letters.split(|(_, letter)| letter.is_whitespace() || "\"'`()[]<>,".contains(*letter));
    let word = words.find(|word| {
        word.first().zip(word.last()).is_some_and(|(first, last)| (first.0..=last.0).contains(&column))
    })?;
    let text: String = word.iter().map(|(_, letter)| letter).collect();
    text.match_indices(':')
        .find_map(|(colon, _)| {
            let digits: String = text[colon + 1..].chars().take_while(char::is_ascii_digit).collect();
            let (path, line) = (&text[..colon], digits.parse().ok()?);
            let end = word[path.chars().count() + digits.len()].0 + 1;
            path.contains(['.', '/']).then(|| Link { path: path.to_owned(), line, columns: word[0].0..end })
        })
        .filter(|link| link.columns.contains(&column))
}
