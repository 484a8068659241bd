//! What every line of the component table must satisfy.
#![recursion_limit = "512"]

use diorama_components::registry;
use diorama_scene::{Field, FieldKind};
use serde_json::Value;

/// Calls `check` with the path, description and default of every field, those of nested structs too.
fn for_each_field(mut check: impl FnMut(&str, &Field, &Value)) {
    let registry = registry();
    let mut pending: Vec<_> =
        registry.types().iter().map(|it| (it.info.name.to_owned(), &it.shape, &it.defaults)).collect();
    while let Some((path, field, default)) = pending.pop() {
        check(&path, field, default);
        pending
            .extend(field.fields().iter().map(|it| (format!("{path}.{}", it.name), it, &default[&it.name])));
    }
}

/// Files leave defaults out, so a change to one changes every saved scene. It needs a migration.
#[test]
fn the_defaults_are_those_of_the_format() {
    let defaults: Value =
        registry().types().iter().map(|kind| (kind.info.name, kind.defaults.clone())).collect();
    let expected: Value = serde_json::from_str(include_str!("defaults.json")).unwrap();
    // As text, since files also keep this order.
    assert_eq!(defaults.to_string(), expected.to_string());
}

#[test]
fn every_field_has_a_doc_a_known_kind_and_a_valid_default() {
    for_each_field(|path, field, default| {
        assert!(field.doc.ends_with('.'), "{path} needs a doc comment");
        assert!(!matches!(field.kind, FieldKind::Any), "no editor can show {path}");
        assert!(!field.required, "{path} cannot be left out of a file");
        assert_eq!(field.check(path, default), Ok(()));
        if let FieldKind::Choice(choices) = &field.kind {
            assert!(choices.iter().all(|choice| !choice.doc.is_empty()), "each choice of {path} needs a doc");
        }
    });
}

/// In a patch, null means the default, so it can only also mean "not set" if the two are the same.
#[test]
fn a_nullable_field_defaults_to_null_and_has_a_value_to_start_from() {
    for_each_field(|path, field, default| {
        assert_eq!(field.nullable, default.is_null(), "{path}");
        if field.nullable && !matches!(field.kind, FieldKind::Reference(_)) {
            let example = field.example.as_ref().unwrap_or_else(|| panic!("{path} needs an example"));
            assert_eq!(field.check(path, example), Ok(()));
        }
    });
}

#[test]
fn every_component_keeps_unknown_fields_and_requires_only_what_exists() {
    let registry = registry();
    for kind in registry.types() {
        let name = kind.info.name;
        assert!(name.starts_with(char::is_uppercase), "{name}");
        assert_eq!(kind.parse("{}").unwrap().to_json(), kind.defaults, "{name}");
        assert!(kind.parse(r#"{"later": 1}"#).is_err(), "{name} would drop the fields of a later version");
        assert!(kind.info.requires.iter().all(|required| registry.named(required).is_some()), "{name}");
    }
}
