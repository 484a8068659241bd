//! What can be told of a source from its text, with no compiler.

use diorama_native::Language;

const CPP_SUFFIXES: [&str; 7] = [".cpp", ".h", ".hpp", ".hh", ".hxx", ".inc", ".inl"];

fn family(path: &str) -> Option<Language> {
    Language::of(path).or(CPP_SUFFIXES.iter().any(|it| path.ends_with(it)).then_some(Language::Cpp))
}

/// Whether it is a script, or a file that one may include.
pub fn is_source(path: &str) -> bool {
    family(path).is_some()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// Whether it is a script of its own, rather than a part of one, or code that is not Diorama's.
pub fn declares_script(language: Language, text: &str) -> bool {
    match language {
        Language::Rust => text
            .split("derive(")
            .skip(1)
            .any(|rest| words(rest.split(')').next().unwrap_or_default()).any(|word| word == "Script")),
        Language::Cpp => text.contains("DIORAMA_SCRIPT("),
        Language::Java => text.contains("diorama.") && words(text).any(|word| word == "extends"),
    }
}

/// The other sources among `files` that `path` names, and that those name in turn, each with its text. It may find
/// too many, as for a name in a comment.
pub fn companions<'a>(
    path: &str,
    files: &'a [String],
    read: impl Fn(&str) -> Option<String>,
) -> Vec<(&'a str, String)> {
    let stem = |file: &'a str| {
        let mut names = file.rsplit_once('.').unwrap_or_default().0.rsplit('/');
        names.find(|name| *name != "mod").unwrap_or_default()
    };
    let mut unnamed: Vec<&str> = files
        .iter()
        .map(String::as_str)
        .filter(|file| *file != path && family(file) == family(path))
        .collect();
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(read(path)));
    while let Some(text) = pending.pop() {
        let is_named = |file: &mut &'a str| match family(file) {
            Some(Language::Cpp) => text.contains(file.rsplit('/').next().unwrap_or_default()),
            _ => words(&text).any(|word| word == stem(file)),
        };
        for file in unnamed.extract_if(.., is_named) {
            let text = read(file).unwrap_or_default();
            pending.push(text.clone());
            found.push((file, text));
        }
    }
    found
}
