//! The interface's words in the user's language, through Fluent.
//!
//! Source code holds the English text, and a message's id is made from its first words. So only plurals need
//! an entry in `en.ftl`.

use std::cell::Cell;

use diorama_workspace::Language;
use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};

const ID_WORDS: usize = 10;

thread_local! {
    static CURRENT: Cell<Language> = const { Cell::new(Language::English) };
    static ENGLISH: FluentBundle<FluentResource> = bundle("en", include_str!("../../assets/languages/en.ftl"));
    static SPANISH: FluentBundle<FluentResource> = bundle("es", include_str!("../../assets/languages/es.ftl"));
}

/// `tr!("Delete {name}?", name = name)`
macro_rules! tr {
    ($text:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::language::format($text, &[$((stringify!($name), $value.into())),*])
    };
}
pub(crate) use tr;

fn bundle(locale: &str, source: &str) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new(vec![locale.parse().expect("a built-in locale")]);
    // The typeface would draw the marks that isolate arguments.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(source.to_owned()).expect("built-in messages parse");
    bundle.add_resource(resource).expect("built-in messages have distinct ids");
    bundle
}

pub fn choose(language: Language) {
    CURRENT.set(language);
}

fn message_id(english: &str) -> String {
    let text = english.replace('…', " more").to_lowercase();
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.take(ID_WORDS).collect::<Vec<_>>().join("-")
}

/// Text from a table, such as a title or a field's name. It stays English where there is no translation.
pub fn translate(english: &str) -> String {
    format(english, &[])
}

/// For a word that has another translation as the value of `field`.
pub fn translate_as(field: &str, english: &str) -> Option<String> {
    let both = format!("{field} {english}");
    Some(translate(&both)).filter(|translated| *translated != both)
}

pub fn format(english: &str, arguments: &[(&str, FluentValue<'_>)]) -> String {
    let bundle = match CURRENT.get() {
        Language::English if arguments.is_empty() => return english.to_owned(),
        Language::English => &ENGLISH,
        Language::Spanish => &SPANISH,
    };
    let translated = bundle.with(|bundle| {
        let pattern = bundle.get_message(&message_id(english))?.value()?;
        let arguments: FluentArgs<'_> = arguments.iter().cloned().collect();
        Some(bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned())
    });
    translated.unwrap_or_else(|| fill(english, arguments))
}

/// In one pass, so that braces in a user's text stay text.
fn fill(english: &str, arguments: &[(&str, FluentValue<'_>)]) -> String {
    let mut pieces = english.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or(("", piece));
        match arguments.iter().find(|(known, _)| *known == name) {
            Some((_, FluentValue::String(value))) => text.push_str(value),
            Some((_, FluentValue::Number(value))) => text.push_str(&value.as_string()),
            _ => {}
        }
        text.push_str(rest);
    }
    text
}

#[cfg(test)]
mod tests;
