use std::{collections::BTreeMap, path::Path};

use diorama_scene::{Field, FieldKind};

use super::*;
use crate::{actions, design::sentence, panels::PANELS};

/// The first argument of every `tr!` at or below `path`.
fn written_texts(path: &Path, texts: &mut Vec<String>) {
    if path.is_dir() {
        path.read_dir().unwrap().for_each(|entry| written_texts(&entry.unwrap().path(), texts));
    } else if !path.to_string_lossy().contains("language") {
        let source = std::fs::read_to_string(path).unwrap();
        let calls = source.match_indices("tr!(").filter(|(at, _)| !source[..*at].ends_with('s'));
        texts.extend(calls.filter_map(|(at, _)| source[at..].split('"').nth(1)).map(str::to_owned));
    }
}

fn field_names(field: &Field, texts: &mut Vec<String>) {
    if let FieldKind::Choice(choices) = &field.kind {
        // Keys such as A, 7 and F11 read the same in every language.
        let words = choices.iter().filter(|it| it.name.chars().filter(char::is_ascii_alphabetic).count() > 1);
        texts.extend(words.map(|choice| sentence(&choice.name)));
    }
    if let FieldKind::List(entry) | FieldKind::Map(entry) = &field.kind {
        field_names(entry, texts);
    }
    for inner in field.fields() {
        texts.push(sentence(&inner.name));
        field_names(inner, texts);
    }
}

fn all_texts() -> Vec<String> {
    let menus = actions::MENUS.iter().flat_map(|menu| menu.menus()).map(|menu| menu.title);
    let titles =
        actions::all().map(|action| action.title).chain(menus).chain(PANELS.iter().map(|panel| panel.title));
    let mut texts: Vec<String> = titles.map(str::to_owned).collect();
    written_texts(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut texts);
    for kind in diorama_components::registry().types() {
        texts.push(sentence(kind.info.name));
        field_names(&kind.shape, &mut texts);
    }
    let forms = [
        Field::of::<diorama_workspace::UserSettings>(""),
        Field::of::<diorama_project::Settings>(""),
        Field::of::<diorama_components::BrushFace>(""),
        Field::of::<diorama_tiles::Sheet>(""),
        Field::of::<diorama_assets::MaterialFile>(""),
        Field::of::<diorama_assets::settings::ImportSettings>(""),
        Field::of::<diorama_assets::data::ParticleProfile>(""),
        Field::of::<diorama_assets::data::StateMachine>(""),
    ];
    forms.iter().for_each(|form| field_names(form, &mut texts));
    texts
}

#[test]
fn every_text_has_an_id_of_its_own_and_a_spanish_form_with_the_same_arguments() {
    let (texts, mut by_id) = (all_texts(), BTreeMap::new());
    assert!(texts.len() > 400);
    let missing = texts.iter().filter(|text| !SPANISH.with(|bundle| bundle.has_message(&message_id(text))));
    let missing: std::collections::BTreeSet<String> =
        missing.map(|text| format!("{} = {text}\n", message_id(text))).collect();
    assert!(
        missing.is_empty(),
        "assets/languages/es.ftl lacks:\n{}",
        missing.into_iter().collect::<String>()
    );

    choose(Language::Spanish);
    for text in &texts {
        let other = by_id.entry(message_id(text)).or_insert(text);
        assert!(other.eq_ignore_ascii_case(text), "\"{other}\" and \"{text}\" share an id");
        let names: Vec<&str> = text.split('{').skip(1).filter_map(|rest| rest.split('}').next()).collect();
        let arguments: Vec<_> =
            names.iter().enumerate().map(|(index, name)| (*name, (700 + index).into())).collect();
        let spanish = format(text, &arguments);
        assert!(
            (0..names.len()).all(|index| spanish.contains(&(700 + index).to_string())),
            "{text}: {spanish}"
        );
    }
}

#[test]
fn counts_take_their_plural_and_a_users_braces_stay_text() {
    assert_eq!([1, 2].map(|count| tr!("{count} objects", count = count)), ["1 object", "2 objects"]);
    assert_eq!(tr!("Close {name}", name = "{name} { $x }"), "Close {name} { $x }");
    choose(Language::Spanish);
    assert_eq!(tr!("{count} objects", count = 1), "1 objeto");
    assert_eq!(tr!("Close {name}", name = "{ $x }"), "Cerrar { $x }");
    assert_eq!((translate("Light"), translate_as("theme", "Light")), ("Luz".into(), Some("Claro".into())));
}
