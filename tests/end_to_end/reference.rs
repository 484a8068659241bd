//! The reference pages, written from the command table and the component registry.

use std::fs;

use diorama_scene::{Field, FieldKind, json};

use crate::support::repository;

const UPDATE: &str = "DIORAMA_UPDATE_DOCS";

fn assert_current(page: &str, text: &str) {
    let file = repository().join("docs").join(page);
    let text =
        format!("<!-- Generated from the source. To update: {UPDATE}=1 ./dev test reference -->\n\n{text}");
    if std::env::var_os(UPDATE).is_some() {
        fs::write(&file, &text).unwrap();
    }
    let is_current = fs::read_to_string(file).is_ok_and(|written| written == text);
    assert!(is_current, "docs/{page} is out of date: run {UPDATE}=1 ./dev test reference");
}

/// A table of the fields, whose third column is `heading` and `cell`.
fn table_of(fields: &[Field], heading: &str, cell: impl Fn(&Field) -> String) -> String {
    let row = |field: &Field| {
        let unit = if field.unit.is_empty() { String::new() } else { format!(" ({})", field.unit) };
        let takes =
            if matches!(field.kind, FieldKind::Any) { "any JSON".into() } else { field.expectation() };
        let mut meaning = field.doc.clone();
        if let FieldKind::Choice(choices) = &field.kind {
            let explained = choices.iter().filter(|choice| !choice.doc.is_empty());
            meaning.extend(explained.map(|choice| format!("<br>`{}`: {}", choice.name, choice.doc)));
        }
        format!("| `{}` | {takes}{unit} | {} | {} |\n", field.name, cell(field), meaning.replace('|', "\\|"))
    };
    let rows: String = fields.iter().map(row).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("\n| Name | Takes | {heading} | Meaning |\n| --- | --- | --- | --- |\n{rows}")
    }
}

#[test]
fn the_page_of_commands_is_current() {
    let mut page = String::from(
        "# Commands\n\n\
         Each command is a JSON-RPC method of `diorama batch`, and `diorama GROUP VERB` with its parameters as flags.\n\
         [The command line](command-line.md) explains both.\n",
    );
    let mut last_group = "";
    for spec in diorama_editor::cli::commands() {
        let (group, shape) = (spec.name.split('.').next().unwrap(), spec.parameters);
        if std::mem::replace(&mut last_group, group) != group {
            page += &format!("\n## {group}\n");
        }
        page += &format!("\n### `{}`\n\n{}\n", spec.name, shape.doc);
        page +=
            &table_of(shape.fields(), "Required", |field| if field.required { "yes" } else { "no" }.into());
    }
    assert_current("commands.md", &page);
}

#[test]
fn the_page_of_shortcuts_is_current() {
    assert_current("shortcuts.md", &diorama_editor::shortcuts_page());
}

/// A table for the single values, and one for each group.
fn settings_tables<T: schemars::JsonSchema + Default + serde::Serialize>() -> String {
    let (shape, defaults) = (Field::of::<T>(""), json::to_value(&T::default()));
    let (groups, singles): (Vec<Field>, Vec<Field>) =
        shape.fields().iter().cloned().partition(|it| !it.fields().is_empty());
    let table = |fields: &[Field], defaults: &serde_json::Value| {
        table_of(fields, "Default", |field| format!("`{}`", json::to_line(&defaults[&field.name])))
    };
    let group = |it: &Field| {
        format!("\n### `{}`\n\n{}\n{}", it.name, it.doc, table(it.fields(), &defaults[&it.name]))
    };
    table(&singles, &defaults) + &groups.iter().map(group).collect::<String>()
}

#[test]
fn the_page_of_settings_is_current() {
    let (user, project) = (
        settings_tables::<diorama_workspace::UserSettings>(),
        settings_tables::<diorama_project::Settings>(),
    );
    let page = format!(
        "# Settings\n\n[The editor](editor.md#settings) says where the two files are and how to change them.\n\n\
         ## User settings\n{user}\n## Project settings\n{project}"
    );
    assert_current("settings.md", &page);
}

#[test]
fn the_page_of_components_is_current() {
    let mut page = String::from(
        "# Components\n\n\
         Space is right-handed with Y up, as in glTF. Colours are sRGB. An object has at most one component of each\n\
         type, and always a `Transform`. A field whose default is `null` is not set until it is given a value.\n",
    );
    for kind in diorama_components::registry().types() {
        let needs: String = kind.info.requires.iter().map(|name| format!(" It needs a `{name}`.")).collect();
        page += &format!("\n## {}\n\n{}{needs}\n", kind.info.name, kind.shape.doc);
        let default = |field: &Field| format!("`{}`", json::to_line(&kind.defaults[&field.name]));
        page += &table_of(kind.shape.fields(), "Default", default);
    }
    assert_current("components.md", &page);
}
