//! Results as people read them. A closed pipe, as after `| head`, is no error.

use std::io::{Write, stderr, stdout};

use diorama_diagnostics::Level;
use diorama_scene::json;
use diorama_workspace::Workspace;
use serde_json::Value;

pub(super) fn to_stdout(text: &str) {
    stdout().write_all(text.as_bytes()).ok();
}

pub(super) fn to_stderr(line: &str) {
    writeln!(stderr(), "{line}").ok();
}

pub(super) fn new_events(workspace: &mut Workspace) {
    for event in workspace.log_mut().take_unseen() {
        to_stderr(&format!(
            "{}: {}",
            if event.level == Level::Info { "note" } else { "warning" },
            event.message
        ));
    }
}

/// From an editor, whose log is its own.
pub(super) fn warnings(result: &Value) {
    result["warnings"]
        .as_array()
        .into_iter()
        .flatten()
        .for_each(|it| to_stderr(&format!("warning: {}", inline(it))));
}

pub(super) fn result(result: &Value, as_json: bool) {
    let mut text = String::new();
    // Warnings have gone to standard error already.
    let shown: Vec<(&String, &Value)> =
        result.as_object().into_iter().flatten().filter(|(key, _)| *key != "warnings").collect();
    match (&shown[..], result["text"].as_str()) {
        _ if as_json => text = format!("{result}\n"),
        (_, Some(prose)) => prose.clone_into(&mut text),
        ([(_, only)], _) => write_value(&mut text, only, 0),
        _ => shown.iter().for_each(|(key, value)| write_member(&mut text, key, value, 0)),
    }
    to_stdout(&text);
}

pub(super) fn report(report: &Value, as_json: bool) {
    if as_json {
        return result(report, true);
    }
    for problem in report["problems"].as_array().into_iter().flatten() {
        let place =
            ["file", "path"].iter().filter_map(|key| problem[key].as_str()).collect::<Vec<_>>().join(" ");
        to_stdout(&format!("{}: {place}: {}\n", inline(&problem["level"]), inline(&problem["message"])));
    }
    let count = |key: &str| {
        format!("{} {}", report[key], if report[key] == 1 { key.trim_end_matches('s') } else { key })
    };
    to_stdout(&format!("{}, {}\n", count("errors"), count("warnings")));
}

fn is_block(value: &Value) -> bool {
    match value {
        Value::Object(members) => !members.is_empty(),
        Value::Array(items) => items.iter().any(|item| !item.is_number()),
        _ => false,
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => text.replace(char::is_control, " "),
        Value::Null => "-".into(),
        other => json::to_line(other),
    }
}

fn write_member(out: &mut String, key: &str, value: &Value, indent: usize) {
    if is_block(value) {
        *out += &format!("{:indent$}{key}:\n", "");
        write_value(out, value, indent + 2);
    } else {
        *out += &format!("{:indent$}{key}: {}\n", "", inline(value));
    }
}

fn write_value(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, value)| write_member(out, key, value, indent))
        }
        Value::Array(items) if items.first().is_some_and(Value::is_object) => write_table(out, items, indent),
        Value::Array(items) if is_block(value) || items.is_empty() => {
            items.iter().for_each(|item| write_value(out, item, indent));
        }
        other => *out += &format!("{:indent$}{}\n", "", inline(other)),
    }
}

fn write_table(out: &mut String, items: &[Value], indent: usize) {
    let columns: Vec<&String> = items[0].as_object().into_iter().flat_map(|first| first.keys()).collect();
    let mut rows = vec![columns.iter().map(|name| name.to_uppercase()).collect::<Vec<_>>()];
    rows.extend(items.iter().map(|item| columns.iter().map(|name| inline(&item[name])).collect()));
    let widths: Vec<usize> = (0..columns.len())
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(80))
        .collect();
    for row in rows {
        let line: String = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        *out += &format!("{:indent$}{}\n", "", line.trim_end());
    }
}
