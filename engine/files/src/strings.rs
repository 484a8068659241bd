//! The files that scripts, and the JSON that they read, name in their strings.

use std::ops::Range;

use diorama_assets::{formats, paths};
use diorama_project::{PREFAB_SUFFIX, REPLAY_SUFFIX, SCRIPT_SUFFIX};

use crate::{Kind, Moves, references::has_references};

/// Whether any of the file's strings may be a path, with no schema to say which.
pub(crate) fn has_strings(path: &str) -> bool {
    match &*formats::extension(path) {
        "json" => !has_references(path) && !formats::has_links(path) && !path.ends_with(REPLAY_SUFFIX),
        "h" | "hpp" | "hh" | "hxx" | "inc" | "inl" => true,
        _ => Kind::of(path) == Kind::Script,
    }
}

/// Stands for the quotes of Luau's `[[text]]`, in which nothing is escaped. No path holds it.
const LONG: char = '\0';

/// What lies between two like quotes on a line. That needs no parser for each language, and also finds comments.
fn quoted(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let long = text.match_indices("[[").filter_map(|(open, _)| {
        let rest = text[open + 2..].split(['\n', '[']).next()?;
        Some((open + 2..open + 2 + rest.find("]]").filter(|&length| length > 0)?, LONG))
    });
    let short = ['"', '\'', '`'].into_iter().flat_map(move |quote| {
        let places = text.match_indices(quote).map(|(at, _)| at).filter(|&at| !text[..at].ends_with('\\'));
        let between = places.clone().zip(places.skip(1)).map(|(open, close)| open + 1..close);
        between.filter(|it| !it.is_empty() && !text[it.clone()].contains('\n')).map(move |it| (it, quote))
    });
    // A path of the project may start with either, as it does in a page.
    short.chain(long).map(|(range, quote)| {
        let lead = ["./", "/"].into_iter().find(|lead| text[range.clone()].starts_with(lead));
        let rest = lead
            .filter(|_| !is_required(text, &range) && !is_included(text, &range))
            .map(|lead| range.start + lead.len()..range.end);
        (rest.unwrap_or(range), quote)
    })
}

fn is_required(text: &str, string: &Range<usize>) -> bool {
    text[..string.start]
        .trim_end_matches(['"', '\'', '`', '['])
        .trim_end_matches(['(', ' '])
        .ends_with("require")
}

/// These name a file from the folder of their own.
fn is_included(text: &str, string: &Range<usize>) -> bool {
    let before =
        text[..string.start].strip_suffix('"').unwrap_or_default().trim_end_matches([' ', '\t', '(', '=']);
    ["#include", "#[path", "include!", "include_str!", "include_bytes!"].iter().any(|it| before.ends_with(it))
}

fn unescape(string: &str) -> String {
    string.replace("\\'", "'").replace("\\`", "`").replace("\\{", "{")
}

fn escape(path: &str, quote: char) -> String {
    let path = path.replace(quote, &format!("\\{quote}"));
    if quote == '`' { path.replace('{', "\\{") } else { path }
}

pub(crate) fn has(files: &[String], path: &str) -> bool {
    files.binary_search_by(|file| file.as_str().cmp(path)).is_ok()
}

/// The files whose paths start as the string does, up to where something is filled in, if that holds a `/`.
fn starting_like<'a>(written: &str, files: &'a [String]) -> &'a [String] {
    let gap = written.match_indices(['{', '%']).find(|(at, _)| !written[..*at].ends_with('\\'));
    let start = &*unescape(gap.map_or(written, |(at, _)| &written[..at]));
    let rest = &files[files.partition_point(|file| file.as_str() < start)..];
    if start.contains('/') { &rest[..rest.partition_point(|file| file.starts_with(start))] } else { &[] }
}

/// All that the text of the file at `own_path` may load. `files` are the project's, sorted.
pub fn named_in(text: &str, own_path: &str, files: &[String]) -> Vec<String> {
    let mut named = Vec::new();
    if ["prefabs.list", "prefabs::list", "Prefabs.list"].iter().any(|call| text.contains(call)) {
        named.extend(files.iter().filter(|file| file.ends_with(PREFAB_SUFFIX)).cloned());
    }
    for written in quoted(text).map(|(range, _)| &text[range]) {
        let string = unescape(written);
        let module = paths::module_path(own_path, &string).filter(|path| has(files, path));
        if has(files, paths::file_of(&string)) {
            named.push(string);
        } else if module.is_none() {
            let beside =
                written.starts_with('.').then(|| paths::module_path(own_path, &format!("{written}{{")));
            named.extend(
                starting_like(beside.flatten().as_deref().unwrap_or(written), files)
                    .iter()
                    .filter(|it| !it.ends_with(REPLAY_SUFFIX))
                    .cloned(),
            );
        }
        named.extend(module);
    }
    named
}

impl Moves {
    /// The text of the file at `own_path` with its strings following these moves, if any has to. `files` are the
    /// project's before the moves, sorted.
    pub(crate) fn relink_strings(&self, text: &str, own_path: &str, files: &[String]) -> Option<String> {
        let replacement = |(range, quote): (Range<usize>, char)| {
            let written = &text[range.clone()];
            let string = unescape(written);
            let new = if is_required(text, &range) {
                escape(&self.required(&string, own_path, files)?, quote)
            } else if is_included(text, &range) {
                self.included(&string, own_path, files)?
            } else if has(files, paths::file_of(&string)) {
                let file = paths::file_of(&string);
                escape(&(self.map(file)? + &string[file.len()..]), quote)
            } else {
                // Only a folder can be followed, and what comes after it may be code.
                starting_like(written, files).first()?;
                let mut folders = self.pairs().map(|(from, to)| (escape(from, quote), escape(to, quote)));
                let (from, to) = folders.find(|(from, _)| paths::is_within(written, from))?;
                to + &written[from.len()..]
            };
            Some((range, new))
        };
        let mut changes: Vec<_> = quoted(text).filter_map(replacement).collect();
        changes.sort_by_key(|(range, _)| range.start);
        let (mut relinked, mut done) = (String::new(), 0);
        for (range, new) in changes {
            if let Some(kept) = text.get(done..range.start) {
                relinked.extend([kept, &new]);
                done = range.end;
            }
        }
        (done > 0).then(|| relinked + &text[done..])
    }

    /// The way from the file at `own_path` to the one that it includes as `name`, if that differs afterwards.
    fn included(&self, name: &str, own_path: &str, files: &[String]) -> Option<String> {
        let file = self.after(&paths::beside(own_path, name).filter(|path| has(files, path))?);
        let own_path = self.after(own_path);
        (paths::beside(&own_path, name).as_ref() != Some(&file)).then(|| paths::relative(&own_path, &file))
    }

    /// What `require(name)` has to say afterwards, written in the same way, if that differs.
    fn required(&self, name: &str, own_path: &str, files: &[String]) -> Option<String> {
        let module = self.after(&paths::module_path(own_path, name).filter(|path| has(files, path))?);
        let own_path = self.after(own_path);
        if paths::module_path(&own_path, name).as_ref() == Some(&module) {
            return None;
        }
        let path = match paths::relative(&own_path, &module) {
            _ if !name.starts_with('.') => module,
            above if above.starts_with("../") => above,
            below => format!("./{below}"),
        };
        Some(
            path.strip_suffix(SCRIPT_SUFFIX)
                .filter(|_| !name.ends_with(SCRIPT_SUFFIX))
                .unwrap_or(&path)
                .into(),
        )
    }
}
